import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Settings } from '#config';
import { turnsById } from '#conversations';
import { Basis, type Insight, type Prisma, type Tx } from '#db';
import { Refusal } from '#errors';
import { findSecret } from '#secrets';
import { defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';
import { Clock } from '#time';
import { cleanTags } from './candidates.js';
import { InsightsLifecycle } from './lifecycle.js';
import { OutdatedReplies } from './outdated-replies.js';
import { describeScopes, shared, staleBefore } from './scope.js';
import { LONGEST_INSIGHT, oneLine } from './settings.js';
import { SharingCard } from './sharing-card.js';

const SHOWN_SOURCES = 50;

const State = z.enum(['active', 'stale', 'disputed', 'retired']);
const ById = z.object({ id: z.string().max(200) });

const Shown = z.object({
  id: z.string(),
  text: z.string(),
  bot: z.string(),
  tags: z.array(z.string()),
  confidence: z.number(),
  basis: z.enum(Basis),
  state: State,
  shared: z.boolean(),
  scope: z.string().describe('Where it is used, in words'),
  promotedAt: z.date(),
  referredAt: z.date(),
});

const Source = z.object({
  turnId: z.uuid(),
  bot: z.string(),
  at: z.date(),
  lesson: z.string(),
  userName: z.string().nullable(),
  said: z.string().nullable().describe('Null once the turn has passed its retention'),
});

/** The owner's view of all that the fleet has learned. */
@Injectable()
export class InsightOperations {
  constructor(
    private readonly settings: Settings,
    private readonly card: SharingCard,
    private readonly outdatedReplies: OutdatedReplies,
    private readonly lifecycle: InsightsLifecycle,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'insights.list',
      description: 'List and search insights, newest first',
      input: PageQuery.extend({
        q: z.string().max(200).optional(),
        state: State.optional(),
        scope: z.enum(['fleet', 'chat']).optional(),
      }),
      output: paged(Shown),
      access: { role: 'owner' },
      admin: 'GET insights',
      run: async ({ q = '', state, scope, cursor, limit }, { db }) => {
        const rows = await db.insight.findMany({
          where: {
            ...(state && this.inState(state)),
            ...(scope && { chatId: scope === 'fleet' ? null : { not: null } }),
            AND: q.split(/\s+/).filter(Boolean).map(holdsWord),
          },
          orderBy: [{ promotedAt: 'desc' }, { id: 'desc' }],
          cursor: cursor ? { id: cursor } : undefined,
          take: limit + 2,
        });
        const rest = rows.filter(({ id }) => id !== cursor);
        return pageOf(await this.show(db, rest), limit, ({ id }) => id);
      },
    }),
    defineOperation({
      name: 'insights.sources',
      description: 'Show what an insight rests on',
      input: ById,
      output: z.object({ items: z.array(Source), imported: z.array(z.string()) }),
      access: { role: 'owner' },
      admin: 'GET insights/:id/sources',
      run: async ({ id }, { db }) => {
        const { importedFrom } = await find(db, id);
        const sources = await db.candidate.findMany({
          where: { insightId: id },
          orderBy: { id: 'desc' },
          take: SHOWN_SOURCES,
        });
        const turns = await turnsById(
          db,
          sources.map((source) => source.id),
        );
        const items = sources.map(({ id: turnId, bot, createdAt: at, text: lesson }) => {
          const { userName = null, text: said = null } = turns.get(turnId) ?? {};
          return { turnId, bot, at, lesson, userName, said };
        });
        return { items, imported: importedFrom };
      },
    }),
    defineOperation({
      name: 'insights.edit',
      description: "Change an insight's text or tags; with `basedOn`, only if that is still its text",
      input: ById.extend({
        text: z.string().transform(oneLine).pipe(z.string().min(1).max(LONGEST_INSIGHT)).optional(),
        tags: z.array(z.string().max(100)).max(50).optional(),
        basedOn: z.string().optional(),
      }),
      output: Shown,
      access: { role: 'owner' },
      writes: true,
      admin: 'PATCH insights/:id',
      run: async ({ id, text, tags, basedOn }, { db }) => {
        if (basedOn !== undefined && basedOn !== (await find(db, id)).text)
          throw new Refusal('The insight was changed after you read it.', 'conflict');
        const secret = findSecret([text, ...(tags ?? [])].join('\n'));
        if (secret) throw new Refusal(`That holds a secret (${secret}). Take it out first.`);
        return this.change(db, id, { text, tags: tags && cleanTags(tags), referredAt: this.clock.date() });
      },
    }),
    defineOperation({
      name: 'insights.delete',
      description: 'Erase an insight for good, with the lessons that it rests on',
      input: ById,
      output: ById,
      access: { role: 'owner' },
      writes: true,
      admin: 'DELETE insights/:id',
      run: async ({ id }, { db }) => {
        await this.lifecycle.erase(db, await find(db, id));
        return { id };
      },
    }),
    this.action('share', 'Share an insight with the whole fleet', shared),
    this.action('retire', 'Take an insight out of the prompts', () => ({ status: 'retired' })),
    this.action('restore', 'Put a retired or stale insight back', () => ({
      status: 'active',
      referredAt: this.clock.date(),
    })),
  ];

  private action(verb: string, description: string, change: () => Prisma.InsightUpdateInput): Operation {
    return defineOperation({
      name: `insights.${verb}`,
      description,
      input: ById,
      output: Shown,
      access: { role: 'owner' },
      writes: true,
      admin: `POST insights/:id/${verb}`,
      run: ({ id }, { db }) => this.change(db, id, change()),
    });
  }

  private async change(tx: Tx, id: string, data: Prisma.InsightUpdateInput) {
    const before = await find(tx, id);
    if (before.status === 'disputed')
      throw new Refusal('It contradicts another insight. Settle that among the approvals first.', 'conflict');
    const insight = await tx.insight.update({ where: { id }, data });
    if (insight.status === 'retired' || insight.text !== before.text) await this.outdatedReplies.withdraw(tx, [before]);
    await this.card.redraw(tx, [insight]);
    return (await this.show(tx, [insight]))[0];
  }

  private inState(state: z.infer<typeof State>): Prisma.InsightWhereInput {
    const cutoff = staleBefore(this.settings.zone);
    if (state === 'active') return { status: state, referredAt: { gte: cutoff } };
    return state === 'stale' ? { status: 'active', referredAt: { lt: cutoff } } : { status: state };
  }

  private async show(tx: Tx, insights: Insight[]): Promise<z.infer<typeof Shown>[]> {
    const scopeOf = await describeScopes(tx, insights);
    const cutoff = staleBefore(this.settings.zone);
    return insights.map((insight) => ({
      ...insight,
      state: insight.status === 'active' && insight.referredAt < cutoff ? 'stale' : insight.status,
      shared: insight.chatId === null,
      scope: scopeOf(insight),
    }));
  }
}

function holdsWord(word: string): Prisma.InsightWhereInput {
  const contains = word.replace(/[\\%_]/g, '\\$&');
  return { OR: [{ text: { contains, mode: 'insensitive' } }, { tags: { has: word.toLowerCase() } }, { bot: word }] };
}

async function find(tx: Tx, id: string): Promise<Insight> {
  const insight = await tx.insight.findUnique({ where: { id } });
  if (!insight) throw new Refusal('There is no such insight.', 'not_found');
  return insight;
}
