import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { Jobs } from '#bus';
import { Db } from '#db';
import { Announcer } from './announcer.js';
import { Brands } from './brands.js';
import { ItemStore } from './item-store.js';
import { requestRound } from './jobs.js';
import { FeedPoller } from './poller.js';
import { Rounds } from './rounds.js';
import { FeedScorer } from './scorer.js';

@Module({ providers: [Announcer, Brands, FeedPoller, FeedScorer, ItemStore, Rounds] })
export class FeedWorkers implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly jobs: Jobs,
    rounds: Rounds,
  ) {
    jobs.register(...rounds.jobs);
  }

  /** Starts a round at once, because a restart often follows a change to the feed file or the mail settings. */
  onApplicationBootstrap(): Promise<void> {
    return requestRound(this.jobs, this.db);
  }
}
