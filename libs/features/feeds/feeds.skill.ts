import { Module } from '@nestjs/common';
import type { JobHandler } from '#bus';
import { Db } from '#db';
import { ResearchSkill } from '#features/research';
import type { Operation, Skill, Transfer } from '#skill';
import { Announcer } from './announcer.js';
import { Brands } from './brands.js';
import { FeedList } from './feed-list.js';
import { feedOperations } from './feed-operations.js';
import { listItems } from './item-operations.js';
import { ItemStore } from './item-store.js';
import { FEEDS_LIFECYCLE } from './lifecycle.js';
import { Mailboxes } from './mail/mailboxes.js';
import { readOpml, writeOpml } from './opml.js';
import { FeedPoller } from './poller.js';
import { FeedScorer } from './scorer.js';
import { FeedOptions, FeedSettings } from './settings.js';
import { Watch } from './watch.js';

/** Watches feeds and labelled mail, and tells each brand's group what matters to it. */
@Module({
  imports: [ResearchSkill],
  providers: [Announcer, Brands, FeedList, FeedPoller, FeedScorer, FeedSettings, ItemStore, Mailboxes, Watch],
  exports: [Watch],
})
export class FeedsSkill implements Skill {
  readonly name = 'feeds';
  readonly host = 'research-intake';
  readonly workers = async () => (await import('./workers.js')).FeedWorkers;
  readonly everyBot = true;
  readonly options = FeedOptions;
  readonly lifecycle = FEEDS_LIFECYCLE;
  readonly operations: Operation[];
  readonly jobs: JobHandler[];
  readonly transfers: Transfer[];

  constructor(db: Db, list: FeedList, watch: Watch) {
    this.operations = [...feedOperations(list, watch), listItems];
    this.jobs = watch.jobs;
    this.transfers = [
      {
        name: 'feeds',
        formats: ['opml'],
        import: async (file) => {
          const listings = await readOpml(file);
          return db.transact(async (tx) => {
            const added = await list.add(tx, listings, 'owner');
            await watch.request(tx);
            return `Feeds added: ${added}. Already watched: ${listings.length - added}.`;
          });
        },
        export: async () =>
          writeOpml(
            await db.feed.findMany({ where: { active: true, origin: { not: 'mail' } }, orderBy: { id: 'asc' } }),
          ),
      },
    ];
  }
}
