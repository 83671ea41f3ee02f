import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, Jobs } from '#bus';
import { Refusal } from '#config';
import { type Entry, type Episode, EpisodeKind, EpisodeStatus, type Tx } from '#db';
import { defineOperation, type Operation, paged, pageOf } from '#skill';
import { IdPage, RowId } from '../entry.js';
import { Bonfire } from './bonfire.js';

export const RESEND_EPISODE = 'knowledge.resend';
export const WRITE_EPISODE = defineJob({
  name: 'knowledge.write_episode',
  host: 'bonfire-gateway',
  payload: z.object({ id: z.int() }),
});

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
      name: RESEND_EPISODE,
      description: 'Write an episode again whose arrival is unknown',
      input: z.object({ id: RowId }),
      output: EpisodeView,
      access: { role: 'owner' },
      writes: true,
      admin: 'POST episodes/:id/resend',
      run: async ({ id }, { db }) => {
        const [episode] = await db.episode.updateManyAndReturn({
          where: { id, status: 'unknown' },
          data: { status: 'queued' },
        });
        if (!episode) throw new Refusal('That write is not unknown. It may have been resent already.', 'conflict');
        await this.schedule(db, [episode]);
        return episode;
      },
      render: () => 'Writing it again.',
    }),
  ];

  /** Only what was queued for Bonfire needs a correction, and that needs one even while the keys are unset. */
  async queue(tx: Tx, kind: EpisodeKind, entryIds: number[]): Promise<void> {
    if (kind === 'promotion' && !this.bonfire.isConfigured) return;
    const subjects =
      kind === 'promotion'
        ? entryIds.map((entryId) => ({ entryId }))
        : await tx.episode.findMany({ where: { entryId: { in: entryIds }, kind: 'promotion' } });
    const data = subjects.map(({ entryId }) => ({ entryId, kind }));
    await this.schedule(tx, await tx.episode.createManyAndReturn({ data }));
  }

  private schedule(tx: Tx, episodes: Episode[]): Promise<void> {
    const runs = episodes.map(({ id, entryId }) => ({ payload: { id }, lane: `bonfire/${entryId % LANES}` }));
    return this.jobs.addAll(tx, WRITE_EPISODE, runs);
  }
}
