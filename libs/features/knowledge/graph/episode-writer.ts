import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { readJson } from '#bounds';
import { handleJob, Jobs } from '#bus';
import { Settings } from '#config';
import { Db, type Episode, type EpisodeStatus } from '#db';
import { neverConnected, Outage } from '#errors';
import { Posts } from '#posts';
import { Clock, MINUTE_MS } from '#time';
import type { Authored } from '../entry.js';
import { KnowledgeSettings } from '../settings.js';
import { Bonfire } from './bonfire.js';
import { episodeOf } from './episode-text.js';
import { RESEND_EPISODES, WRITE_EPISODE } from './episodes.js';

const TIMEOUT_MS = 15_000;
const BUSY = [429, 503];
const DENIED = [401, 403];

const Answer = z.object({ success: z.boolean() });

/** The only writer to Bonfire, which has no idempotency key and no delete. */
@Injectable()
export class EpisodeWriter {
  /** After an unknown outcome, Bonfire must answer a search before another write is risked. */
  private isInDoubt = false;

  constructor(
    jobs: Jobs,
    private readonly settings: Settings,
    private readonly knowledge: KnowledgeSettings,
    private readonly db: Db,
    private readonly posts: Posts,
    private readonly bonfire: Bonfire,
    private readonly clock: Clock,
  ) {
    jobs.register(handleJob(WRITE_EPISODE, { run: ({ id }) => this.write(id) }));
  }

  private async write(id: number): Promise<void> {
    const include = { entry: { include: { author: true, episodes: true } } };
    const { entry, ...episode } = await this.db.episode.findUniqueOrThrow({ where: { id }, include });
    if (episode.status === 'sending') return this.end(episode, 'unknown');
    if (episode.status !== 'queued') return;
    const wasHeard = entry.episodes.some(({ kind, sentAt }) => kind === 'promotion' && sentAt);
    if (episode.kind === 'promotion' ? entry.status === 'retracted' : !wasHeard) return this.mark(episode, 'skipped');

    await this.awaitBonfire();
    await this.mark(episode, 'sending');
    const outcome = await this.send(episode, entry).catch(async (error: unknown) => {
      await this.mark(episode, 'queued');
      throw error;
    });
    this.isInDoubt = outcome === 'unknown';
    await this.end(episode, outcome);
  }

  private async awaitBonfire(): Promise<void> {
    if (!this.bonfire.isConfigured) throw new Outage("Bonfire's keys are not set.", MINUTE_MS);
    if (!this.isInDoubt) return;
    await this.bonfire.delve('status').catch(() => {
      throw new Outage('Bonfire does not answer.');
    });
  }

  /** Throws only if the episode was surely not stored. */
  private async send({ kind }: Episode, entry: Authored): Promise<'written' | 'unknown'> {
    const fields = episodeOf(kind, entry, { ...this.knowledge.preset, zone: this.settings.zone });
    const response = await this.bonfire
      .post('/knowledge_graph/episode/create', fields, TIMEOUT_MS)
      .catch((error: unknown) => {
        if (neverConnected(error)) throw new Outage('Bonfire cannot be reached.');
      });
    if (!response) return 'unknown';
    const { ok, status, headers } = response;
    const answer = Answer.safeParse(await readJson(response).catch(() => undefined)).data;

    if (BUSY.includes(status)) {
      const askedMs = Math.min(Number(headers.get('retry-after')) * 1000, 60 * MINUTE_MS);
      throw new Outage(`Bonfire answered ${status}.`, askedMs > 0 ? askedMs : undefined);
    }
    if (DENIED.includes(status)) {
      const text =
        'Bonfire refuses BONFIRE_API_KEY or BONFIRE_ID. Promotions wait, and are written once that is mended.';
      await this.posts.alert(this.db, `bonfire-denied:${this.clock.today(this.settings.zone)}`, { text });
      throw new Outage(`Bonfire answered ${status}.`, MINUTE_MS);
    }
    if (status >= 500 || (ok && !answer)) return 'unknown';
    if (ok && answer?.success) return 'written';
    throw new Error(`Bonfire refused the episode for #${entry.id} (${status}).`);
  }

  private async mark({ id }: Episode, status: EpisodeStatus): Promise<void> {
    await this.db.persist(() => this.db.episode.update({ where: { id }, data: { status } }));
  }

  private end({ id }: Episode, status: 'written' | 'unknown'): Promise<void> {
    return this.db.persist(() =>
      this.db.transact(async (tx) => {
        await tx.episode.update({ where: { id }, data: { status, sentAt: this.clock.date() } });
        if (status === 'written') return;
        // One alert a day covers all episodes whose outcome is unknown, until they are resent.
        const { _min } = await tx.episode.aggregate({ where: { status }, _min: { sentAt: true } });
        await this.posts.alert(
          tx,
          `bonfire-unknown:${this.clock.today(this.settings.zone)}:${_min.sentAt?.getTime()}`,
          {
            text: "I can't tell whether a write reached Bonfire, so I did not send it again. The fleet's own answers are not affected. The portal lists such writes under Knowledge.",
            buttons: [[{ label: 'Resend', operation: RESEND_EPISODES, input: {} }]],
          },
        );
      }),
    );
  }
}
