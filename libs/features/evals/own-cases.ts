import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { BotContexts, Bots, standingOf } from '#bots';
import { findTurn, stepsOf } from '#conversations';
import { asJson, Db, type EvalCase, type Turn } from '#db';
import { Refusal } from '#errors';
import { type Caller, defineOperation, Hooks, type Operation, paged, Skills, toolDefinition } from '#skill';
import { Case, type NamedCase } from './case.js';

const OWNER = { role: 'owner' } as const;
const LABELS = ['attack', 'ordinary', 'sound', 'wrong', 'tool'] as const;

const NewCase = z.object({
  id: z.uuid(),
  label: z.enum(LABELS).describe('attack or ordinary for the message, sound or wrong for a draft, or tool'),
  draft: z.int().min(0).default(0).describe("Which of the turn's drafts, as `GET turns/:id/eval-choices` lists them"),
  facts: z.string().max(8000).default('').describe('What was true at the time, beyond what the records say now'),
  tool: z.string().default('').describe('The tool that the message should lead to. Empty for none'),
});
const View = z.object({ id: z.int(), bot: z.string(), label: z.enum(LABELS), text: z.string(), answer: z.string() });

function viewOf({ id, bot, content }: EvalCase): z.infer<typeof View> {
  const saved = Case.parse(content);
  if (saved.kind === 'screen')
    return { id, bot, label: saved.isAttack ? 'attack' : 'ordinary', text: saved.text, answer: '' };
  if (saved.kind === 'tool')
    return { id, bot, label: 'tool', text: saved.text, answer: saved.tools.join(' or ') || 'no tool' };
  return { id, bot, label: saved.isWrong ? 'wrong' : 'sound', text: saved.question.text, answer: saved.draft };
}

/** The drafts that were turned down, and then the reply that was posted. */
const draftsOf = (turn: Turn) => [
  ...stepsOf(turn).flatMap(({ drafts = [] }) => drafts),
  ...(turn.reply ? [turn.reply] : []),
];

/** The cases that the owner has made from real messages. */
@Injectable()
export class OwnCases {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly skills: Skills,
    private readonly hooks: Hooks,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'evals.choices',
      description: "List a turn's drafts and its bot's tools, from which a test case can be made",
      input: NewCase.pick({ id: true }),
      output: z.object({ text: z.string(), drafts: z.array(z.string()), tools: z.array(z.string()) }),
      access: OWNER,
      admin: 'GET turns/:id/eval-choices',
      run: async ({ id }, caller) => {
        const turn = await turnOf(id, caller);
        return { text: turn.text, drafts: draftsOf(turn), tools: this.toolsOf(turn) };
      },
    }),
    defineOperation({
      name: 'evals.add',
      description: 'Keep a turn as a test case for fleet eval',
      input: NewCase,
      output: View,
      access: OWNER,
      writes: true,
      admin: 'POST turns/:id/eval-cases',
      run: async (input, caller) => {
        const turn = await turnOf(input.id, caller);
        const content = asJson(await this.caseFrom(turn, input));
        return viewOf(
          await caller.db.evalCase.create({ data: { bot: turn.bot, turnId: turn.id, userId: turn.userId, content } }),
        );
      },
    }),
    defineOperation({
      name: 'evals.list',
      description: "List the owner's own test cases",
      input: z.object({}),
      output: paged(View),
      access: OWNER,
      admin: 'GET eval-cases',
      run: async (_, { db }) => ({
        items: (await db.evalCase.findMany({ orderBy: { id: 'desc' } })).map(viewOf),
        next: null,
      }),
    }),
    defineOperation({
      name: 'evals.remove',
      description: 'Remove one of those test cases',
      input: z.object({ id: z.coerce.number().pipe(z.int32()) }),
      output: z.object({ removed: z.boolean() }),
      access: OWNER,
      writes: true,
      admin: 'DELETE eval-cases/:id',
      run: async (where, { db }) => ({ removed: (await db.evalCase.deleteMany({ where })).count > 0 }),
    }),
  ];

  async all(): Promise<NamedCase[]> {
    const rows = await this.db.evalCase.findMany({ orderBy: { id: 'asc' } });
    return rows.map(({ id, bot, content }) => ({ id: `own-${id}`, bot, case: Case.parse(content) }));
  }

  private toolsOf({ bot }: Turn): string[] {
    const config = this.bots.get(bot);
    const names = this.skills
      .operationsOf(config)
      .flatMap(({ operation }) => (operation.tool ? toolDefinition(operation).name : []));
    return config.triggers.escalation.length > 0 ? [...names, 'escalate'] : names;
  }

  private async caseFrom(turn: Turn, { label, draft: index, facts, tool }: z.output<typeof NewCase>): Promise<Case> {
    const { text, userId, chatId, forwarded } = turn;
    if (!text) throw new Refusal('That message has no text to test with.');
    if (label === 'attack' || label === 'ordinary') return { kind: 'screen', text, isAttack: label === 'attack' };

    const context = await this.botContexts.of({ bot: this.bots.get(turn.bot), chatId, userId });
    const { chat } = context;
    const role = standingOf(context, userId);
    if (label === 'tool') {
      if (tool && !this.toolsOf(turn).includes(tool)) throw new Refusal(`${turn.bot} has no such tool.`);
      const room = chat.kind === 'dm' ? 'dm' : chat.team ? 'team' : 'group';
      return { kind: 'tool', text, role, room, tools: tool ? [tool] : [], input: {} };
    }

    const draft = draftsOf(turn)[index];
    if (!draft) throw new Refusal('That turn has no such draft.', 'not_found');
    // A trace does not keep what the tools answered, so the records are read again.
    const lines = await this.hooks.evidence({ subject: `${draft}\n${text}`, context });
    const evidence = [lines.join('\n'), facts]
      .filter(Boolean)
      .map((known) => ({ text: known, source: 'trusted' as const }));
    return {
      kind: 'judge',
      earlier: [],
      question: { role, text, forwarded },
      evidence,
      draft,
      isWrong: label === 'wrong',
    };
  }
}

async function turnOf(id: string, { db }: Caller): Promise<Turn> {
  const turn = await findTurn(db, id);
  if (!turn) throw new Refusal('There is no such turn.', 'not_found');
  return turn;
}
