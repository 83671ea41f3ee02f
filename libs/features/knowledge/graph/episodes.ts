import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, handleJob, Jobs } from '#bus';
import { Db, type Entry, type Episode, EpisodeKind, EpisodeStatus, type Tx } from '#db';
import { Refusal } from '#errors';
import { defineOperation, type Operation, paged, pageOf } from '#skill';
import { IdPage, lockGraph, PROMOTED, RowId } from '../entry.js';
import { Bonfire } from './bonfire.js';

export const RESEND_EPISODES = 'knowledge.resend';
export const WRITE_EPISODE = defineJob({
  name: 'knowledge.write_episode',
  host: 'bonfire-gateway',
  payload: z.object({ id: z.int() }),
});

const CATCH_UP = defineJob({ name: 'knowledge.catch_up', host: 'bonfire-gateway', payload: z.object({}) });

/** Contributions wait while a batch is queued. */
const CATCH_UP_BATCH = 500;
/** Episodes of one entry share a lane, so a correction follows its promotion. Few lanes keep a backlog gentle. */
const LANES = 4;

const PREFIXES: Record<EpisodeKind, string> = { promotion: 'zg-submission', correction: 'zg-retraction' };
const NAME = new RegExp(`^(?:${Object.values(PREFIXES).join('|')}):\\w+:(.+)`);

export function episodeNameOf(kind: EpisodeKind, { type, ref }: Entry): string {
  return `${PREFIXES[kind]}:${type}:${ref}`;
}

export function refIn(episodeName: string): string | undefined {
  return NAME.exec(episodeName)?.[1];
}

export const EpisodeView = z.object({
  id: z.int(),
  entryId: z.int(),
  kind: z.enum(EpisodeKind),
  status: z.enum(EpisodeStatus),
});

/** The outbox for Bonfire. The gateway does the writing. */
@Injectable()
export class Episodes {
  constructor(
    private readonly db: Db,
    private readonly jobs: Jobs,
    private readonly bonfire: Bonfire,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'knowledge.episodes',
      description: 'List the writes to Bonfire',
      input: IdPage.extend({ status: z.enum(EpisodeStatus).optional() }),
      output: paged(EpisodeView),
      access: { role: 'owner' },
      admin: 'GET episodes',
      run: async ({ status, cursor, limit }, { db }) => {
        const where = { status, id: { lt: cursor } };
        const rows = await db.episode.findMany({ where, orderBy: { id: 'desc' }, take: limit + 1 });
        return pageOf(rows, limit, ({ id }) => String(id));
      },
    }),
    defineOperation({
      name: RESEND_EPISODES,
      description: 'Write again the episodes whose arrival is unknown: this one, or all',
      input: z.object({ id: RowId.optional() }),
      output: z.object({ count: z.int() }),
      access: { role: 'owner' },
      writes: true,
      admin: 'POST episodes/resend',
      run: async ({ id }, { db }) => {
        const where = { id, status: 'unknown' } as const;
        const episodes = await db.episode.updateManyAndReturn({ where, data: { status: 'queued' } });
        if (episodes.length === 0)
          throw new Refusal('No such write is unknown. It may have been resent already.', 'conflict');
        await this.schedule(
          db,
          episodes.toSorted((a, b) => a.id - b.id),
        );
        return { count: episodes.length };
      },
      render: ({ count }) => `Writing ${count} again.`,
    }),
  ];

  readonly job = handleJob(CATCH_UP, {
    run: () =>
      this.db.transact(async (tx) => {
        await lockGraph(tx);
        const entries = await tx.entry.findMany({
          where: { status: { in: PROMOTED }, episodes: { none: {} } },
          orderBy: { id: 'asc' },
          take: CATCH_UP_BATCH,
        });
        await this.announce(tx, entries);
        if (entries.length === CATCH_UP_BATCH) await this.catchUp(tx);
      }),
  });

  /** Queues the entries that were promoted while Bonfire's keys were not set. */
  async catchUp(tx: Tx): Promise<void> {
    if (this.bonfire.isConfigured) await this.jobs.add(tx, CATCH_UP, {});
  }

  async announce(tx: Tx, entries: Entry[]): Promise<void> {
    if (!this.bonfire.isConfigured) return;
    // A restored entry may have been written already. It starts as `sending`, which the writer treats as an unknown
    // outcome.
    const statusOf = ({ wasRestored }: Entry): EpisodeStatus => (wasRestored ? 'sending' : 'queued');
    const data = entries.map((entry) => ({ entryId: entry.id, kind: 'promotion' as const, status: statusOf(entry) }));
    await this.schedule(tx, await tx.episode.createManyAndReturn({ data }));
  }

  /**
   * Queues a correction for each of these entries that was ever queued for Bonfire, even if its keys are not set now.
   */
  async correct(tx: Tx, entryIds: number[]): Promise<void> {
    const promotions = await tx.episode.findMany({ where: { entryId: { in: entryIds }, kind: 'promotion' } });
    const data = promotions.map(({ entryId }) => ({ entryId, kind: 'correction' as const }));
    await this.schedule(tx, await tx.episode.createManyAndReturn({ data }));
  }

  private schedule(tx: Tx, episodes: Episode[]): Promise<void> {
    const runs = episodes.map(({ id, entryId }) => ({ payload: { id }, lane: `bonfire/${entryId % LANES}` }));
    return this.jobs.addAll(tx, WRITE_EPISODE, runs);
  }
}
