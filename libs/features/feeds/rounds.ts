import { Injectable } from '@nestjs/common';
import { handleJob, Jobs } from '#bus';
import { Log } from '#config';
import { Db } from '#db';
import { Refusal } from '#errors';
import { BotResting } from '#models';
import { Announcer } from './announcer.js';
import { POLL, requestRound, SORT, TICK } from './jobs.js';
import { FeedPoller } from './poller.js';
import { FeedScorer } from './scorer.js';
import { FeedSettings } from './settings.js';

/**
 * The hourly round has two jobs: one reads, and the other scores and announces. Each has its own lane, so it runs on
 * one replica at a time, and reading continues while the model service is down.
 */
@Injectable()
export class Rounds {
  readonly jobs = [
    handleJob(TICK, {
      next: (now) => new Date(now.getTime() + this.settings.pollMs),
      run: () => requestRound(this.queue, this.db),
    }),
    handleJob(POLL, { run: (_, { signal }) => this.poll(signal) }),
    handleJob(SORT, { run: (_, { signal }) => this.sort(signal) }),
  ];

  constructor(
    private readonly db: Db,
    private readonly queue: Jobs,
    private readonly settings: FeedSettings,
    private readonly poller: FeedPoller,
    private readonly scorer: FeedScorer,
    private readonly announcer: Announcer,
    private readonly log: Log,
  ) {}

  private async poll(signal: AbortSignal): Promise<void> {
    await this.poller.poll(signal);
    await this.queue.add(this.db, SORT, {}, { lane: SORT.name });
  }

  private async sort(signal: AbortSignal): Promise<void> {
    await this.scorer.scoreWaiting(signal).catch(async (error: unknown) => {
      // With no budget or no API key, unscored items wait for a later round. Those already scored are still announced.
      if (!(error instanceof Refusal)) throw error;
      this.log.warn('feed items left for the next round', { error });
      const waitReason = error instanceof BotResting ? 'The bot that scores items is paused.' : error.message;
      await this.db.feedItem.updateMany({ where: { status: 'waiting' }, data: { waitReason } });
    });
    await this.announcer.announce();
  }
}
