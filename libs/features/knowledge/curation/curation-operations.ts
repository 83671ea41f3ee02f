import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Approvals, waitingApprovalIds } from '#approvals';
import { isPrivateChat } from '#bots';
import { EntryStatus } from '#db';
import { Refusal } from '#errors';
import { redactSecrets } from '#secrets';
import { type Caller, chatOf, defineOperation, type Operation, paged, userOf } from '#skill';
import { type Authored, EntryPage, EntryView, PROMOTED, RowId, viewOf, WITH_AUTHOR } from '../entry.js';
import { EntryPublisher } from '../graph/entry-publisher.js';
import { EpisodeView } from '../graph/episodes.js';
import { Authors, TrackRecord } from '../trust/authors.js';
import { searchEntries } from './entry-search.js';
import { Notices } from './notices.js';
import { Review } from './review.js';

const MOST_AT_ONCE = 200;
const STEWARDS = { role: 'steward' } as const;
const DONE = { approve: 'Approved', reject: 'Rejected', retract: 'Retracted' };

export const Reason = z.string().trim().max(500).transform(redactSecrets).optional();

const Decisions = z.object({
  ids: z.array(RowId).min(1, 'give the number of an entry, such as 12').max(MOST_AT_ONCE),
  decision: z.enum(['approve', 'reject', 'retract']),
  reason: Reason,
});
type Decisions = z.output<typeof Decisions>;

const Decided = z.object({ done: z.array(z.int()), refused: z.array(z.object({ id: z.int(), message: z.string() })) });
type Decided = z.infer<typeof Decided>;

const Details = EntryView.extend({
  personalData: z.string().nullable(),
  record: TrackRecord,
  similar: z.array(EntryView),
  history: z.array(
    z.object({ status: z.enum(EntryStatus), by: z.string(), note: z.string().nullable(), at: z.date() }),
  ),
  episodes: z.array(EpisodeView),
});

/** "12, #13 off topic". Only a comma or a # adds an entry, so a reason may begin with a number. */
function readDecisions(args: string) {
  const [list = ''] = /^#?\d+\b(?:(?:\s*[,，]\s*#?|\s+#)\d+\b)*/.exec(args) ?? [];
  return { ids: list.match(/\d+/g) ?? [], reason: args.slice(list.length).replace(/^[\s:：,，-]+/, '') || undefined };
}

/** What stewards do with entries, from Telegram, either API or the portal. */
@Injectable()
export class CurationOperations {
  constructor(
    private readonly approvals: Approvals,
    private readonly authors: Authors,
    private readonly review: Review,
    private readonly publisher: EntryPublisher,
    private readonly notices: Notices,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'knowledge.curate',
      description: 'Review the oldest pending contribution',
      input: z.object({ id: RowId.optional() }),
      access: STEWARDS,
      writes: true,
      command: {
        name: 'curate',
        aliases: ['bonfire'],
        usage: '[number]',
        parse: (args) => ({ id: args.replace('#', '') || undefined }),
      },
      run: ({ id }, caller) => this.showCard(id, caller),
    }),
    this.command('approve', 'Promote contributions'),
    this.command('reject', 'Reject contributions'),
    this.command('retract', 'Take entries out of the knowledge graph'),
    defineOperation({
      name: 'knowledge.decide',
      description: 'Approve, reject or retract contributions, up to 200 at once',
      input: Decisions,
      output: Decided,
      access: STEWARDS,
      writes: true,
      admin: 'POST contributions/decisions',
      public: 'POST curation',
      run: (decisions, caller) => this.decide(decisions, caller),
    }),
    defineOperation({
      name: 'knowledge.contributions',
      description: "List everybody's contributions",
      input: EntryPage.extend({
        authorId: RowId.optional(),
        q: z
          .string()
          .max(200)
          .optional()
          .describe("Words of its text, its #number, or its author's name, @handle or id"),
      }),
      output: paged(EntryView),
      access: STEWARDS,
      admin: 'GET contributions',
      public: 'GET curation',
      run: ({ authorId, q = '', ...page }, { db }) => searchEntries(db, q, authorId, page),
    }),
    defineOperation({
      name: 'knowledge.contribution',
      description: "Show a contribution with its history, its author's record and similar entries",
      input: z.object({ id: RowId }),
      output: Details,
      access: STEWARDS,
      admin: 'GET contributions/:id',
      public: 'GET curation/:id',
      run: async ({ id }, { db }) => {
        const include = { ...WITH_AUTHOR, history: { orderBy: { id: 'asc' } }, episodes: true } as const;
        const entry = await db.entry.findUnique({ where: { id }, include });
        if (!entry) throw new Refusal(`There is no entry #${id}.`, 'not_found');
        const record = await this.authors.recordOf(db, entry.author);
        return { ...entry, ...viewOf(entry), record, similar: await this.review.similarTo(db, entry) };
      },
    }),
  ];

  private command(decision: Decisions['decision'], description: string): Operation {
    return defineOperation({
      name: `knowledge.${decision}`,
      description,
      input: Decisions.omit({ decision: true }),
      access: STEWARDS,
      writes: true,
      command: {
        name: `curate ${decision}`,
        aliases: [`bonfire ${decision}`],
        usage: '<number, …> [reason]',
        parse: readDecisions,
      },
      run: (input, caller) => this.decide({ ...input, decision }, caller),
      render: ({ done, refused }) => {
        const summary = done.length > 0 ? [`${DONE[decision]} ${done.map((id) => `#${id}`).join(', ')}.`] : [];
        return [...summary, ...refused.map(({ id, message }) => `#${id}: ${message}`)].join('\n');
      },
    });
  }

  /** Shows an entry's review card. Its text is unreviewed, so it goes only to chats that members do not read. */
  private async showCard(id: number | undefined, caller: Caller): Promise<string | undefined> {
    const { db } = caller;
    const { bot, chat, chatId, topic } = chatOf(caller);
    // An entry stays pending for a moment after its approval, until it has been promoted.
    const undecided = await waitingApprovalIds(db, this.review.kind);
    const [next] = await db.$queryRaw<{ id: number; approvalId: string; waiting: number }[]>`
      SELECT e.id, e."approvalId", (count(*) OVER ())::int AS waiting
      FROM "Entry" e WHERE e.status = 'pending' AND e."approvalId" = ANY (${undecided}::uuid[])
      ORDER BY e.id = ${id ?? 0} DESC, e.id LIMIT 1`;
    if (id && next?.id !== id) throw new Refusal(`#${id} is not pending.`, 'not_found');
    if (!next) return 'No contribution is pending.';

    await this.review.brief(db, await db.entry.findUniqueOrThrow({ where: { id: next.id }, include: WITH_AUTHOR }));
    const isPrivate = isPrivateChat(chat);
    await this.approvals.show(
      db,
      next.approvalId,
      isPrivate ? { bot: bot.name, chatId, topic } : { userId: userOf(caller) },
    );
    if (!isPrivate)
      return `${next.waiting} pending. I sent you #${next.id} in private; if it does not arrive, send me /curate there.`;
    return next.waiting > 1 ? `${next.waiting} are pending. /curate shows the next once you have decided.` : undefined;
  }

  private async decide({ ids, decision, reason }: Decisions, caller: Caller): Promise<Decided> {
    const { db } = caller;
    const entries = new Map((await this.review.lock(db, { id: { in: ids } })).map((entry) => [entry.id, entry]));
    const decided: Decided = { done: [], refused: [] };
    for (const id of new Set(ids)) {
      try {
        const entry = entries.get(id);
        if (!entry) throw new Refusal('There is no such entry.');
        if (decision === 'retract') await this.retract(entry, reason, caller);
        else if (entry.status !== 'pending' || !entry.approvalId)
          throw new Refusal(`It is ${entry.status}, not pending.`);
        else await this.approvals.decide(db, { id: entry.approvalId, decision, reason, revision: 'latest' }, caller);
        decided.done.push(id);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        decided.refused.push({ id, message: error.message });
      }
    }
    return decided;
  }

  private async retract(entry: Authored, reason: string | undefined, { db, name }: Caller): Promise<void> {
    if (!PROMOTED.includes(entry.status)) throw new Refusal(`It is ${entry.status}, not in the graph.`);
    await this.publisher.retract(db, [entry], name, reason);
    await this.notices.tell(db, entry, 'was retracted', reason);
  }
}
