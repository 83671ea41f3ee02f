import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { Db } from '#db';
import { Watch } from './watch.js';

/** A restart often follows a change to the feed file or the mail settings, which should not wait for the hour. */
@Module({})
export class FeedWorkers implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly watch: Watch,
  ) {}

  onApplicationBootstrap(): Promise<void> {
    return this.watch.request(this.db);
  }
}
