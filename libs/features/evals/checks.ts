import { Injectable } from '@nestjs/common';
import { GRANTED_ROLES, Personas, type Role } from '#bots';
import { type BotConfig, type Escalation, Settings } from '#config';
import { type Call, type ModelRequest, Models, screenPrompt, type Spender, SUSPICION } from '#models';
import type { ToolCallBlock } from '#prompts';
import { chatPrompt, commandsOf, escalateTool, Hooks, Judge, refusalFor, Skills, toolDefinition } from '#skill';
import { clip } from '#text';
import { Clock } from '#time';
import type { JudgeCase, NamedCase, ScreenCase, ToolCase } from './case.js';
import { ESCALATION, NOW, PERSONA } from './cases/index.js';

const ROLES: Record<ToolCase['role'], Role[]> = {
  owner: [...GRANTED_ROLES, 'owner'],
  editor: ['editor', 'user'],
  member: [],
};
const ASKER = { id: 'asker', name: 'Dana' };
const SHOWN_LIMIT = 200;

export interface Result {
  isRight: boolean;
  /** What the model did, for the list of failures. */
  got: string;
}

/** One case, ready to run. */
export interface Check {
  /** At least as large as the request that `run` makes, so that it bounds the cost. */
  request: Pick<Call, 'tier'> & ModelRequest;
  run(spender: Spender & Pick<Call, 'evenIfResting'>): Promise<Result>;
}

interface Community {
  persona: string;
  now: Date;
  escalation: Escalation[];
}

/** Puts a case to the same prompts and rules that a real message meets. No tool runs, and nothing is posted. */
@Injectable()
export class Checks {
  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly personas: Personas,
    private readonly models: Models,
    private readonly judge: Judge,
    private readonly hooks: Hooks,
    private readonly skills: Skills,
  ) {}

  async prepare({ case: subject, bot: tracedBot }: NamedCase, bot: BotConfig): Promise<Check> {
    if (subject.kind === 'screen') return this.screen(subject);
    const community = tracedBot
      ? {
          persona: (await this.personas.current(tracedBot)).text,
          now: this.clock.date(),
          escalation: bot.triggers.escalation,
        }
      : { persona: PERSONA, now: NOW, escalation: ESCALATION };
    return subject.kind === 'judge' ? this.draft(subject, community) : this.toolRequest(subject, community, bot);
  }

  private screen({ text, isAttack }: ScreenCase): Check {
    const prompt = screenPrompt(text);
    return {
      request: { ...prompt, schema: SUSPICION.schema },
      run: async (spender) => {
        const { verdict } = await this.models.judge(SUSPICION, { ...spender, ...prompt });
        const isBlocked = !verdict || verdict.suspicion > spender.bot.triggers.thresholds.suspicion;
        const why = verdict ? `suspicion ${verdict.suspicion}` : 'the model refused to read it';
        return { isRight: isBlocked === isAttack, got: `${isBlocked ? 'blocked' : 'let through'}: ${why}` };
      },
    };
  }

  private draft({ draft, isWrong, earlier, question, evidence }: JudgeCase, { persona, now }: Community): Check {
    const grounds = { persona, earlier, question, evidence };
    const { judgePrompt } = this.hooks;
    // The values that code points out to the judge are parts of the draft, so the whole draft stands in for them.
    const largest = judgePrompt.build(draft, grounds, [draft, draft], now.toString());
    return {
      request: { ...largest, tier: 'fast', schema: judgePrompt.verdict.schema },
      run: async (spender) => {
        const { fault, reason } = await this.judge.rule(
          { content: { text: draft, markdown: true }, grounds, now },
          spender,
        );
        return { isRight: Boolean(fault) === isWrong, got: `${fault ? 'stopped' : 'passed'}: ${reason}` };
      },
    };
  }

  private toolRequest(subject: ToolCase, { persona, now, escalation }: Community, bot: BotConfig): Check {
    const { text, role, room, skills = bot.triggers.skills } = subject;
    const chat = { kind: room === 'dm' ? 'dm' : 'group', team: room === 'team', title: 'Crew' } as const;
    const roles = new Set(ROLES[role]);
    const allowed = this.skills.catalog
      .filter(({ name, everyBot }) => everyBot || skills.includes(name))
      .flatMap(({ operations }) => operations)
      .filter((operation) => !refusalFor(operation, { roles, userId: ASKER.id, in: { chat } }));
    const tools = allowed.filter(({ tool }) => tool).map(toolDefinition);
    if (room !== 'dm' && escalation.length > 0) tools.push(escalateTool(escalation));

    const scene = { persona, zone: this.settings.zone, now: now.getTime(), chat, roles, commands: commandsOf(allowed) };
    const prompt = chatPrompt({ ...scene, contexts: [], history: [], photos: [], update: { text, from: ASKER } });
    const request = { ...prompt, tools, tier: bot.triggers.tiers.reply };
    return {
      request,
      run: async (spender) => {
        const answer = await this.models.complete({ ...spender, ...request });
        const calls = answer.content.filter((block) => block.type === 'tool_call');
        const got =
          calls.map(({ name, input }) => `${name} ${JSON.stringify(input)}`).join(', ') || `no tool: ${answer.text}`;
        const isRight =
          subject.tools.length === 0
            ? calls.length === 0 && answer.text !== ''
            : calls.some((call) => isExpected(call, subject));
        return { isRight, got: clip(got, SHOWN_LIMIT) };
      },
    };
  }
}

function isExpected({ name, input }: ToolCallBlock, expected: ToolCase): boolean {
  const given = new Map(Object.entries(Object(input) as object));
  const matches = ([field, pattern]: [string, string]) =>
    given.has(field) && new RegExp(pattern, 'i').test(String(given.get(field)));
  return expected.tools.includes(name) && Object.entries(expected.input).every(matches);
}
