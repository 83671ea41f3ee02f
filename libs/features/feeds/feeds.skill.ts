import { Module } from '@nestjs/common';
import { Jobs } from '#bus';
import { Db } from '#db';
import { ModelOutages } from '#models';
import type { Operation, Skill, Transfer } from '#skill';
import { FeedList } from './feed-list.js';
import { feedOperations, importFeeds } from './feed-operations.js';
import { listItems } from './item-operations.js';
import { FEEDS_LIFECYCLE } from './lifecycle.js';
import { Mailboxes } from './mail/mailboxes.js';
import { readOpml, writeOpml } from './opml.js';
import { FeedOptions, FeedSettings } from './settings.js';

/** Watches feeds and labelled mail, and tells each brand's group what matters to it. */
@Module({ providers: [FeedList, FeedSettings, Mailboxes], exports: [FeedList, FeedSettings, Mailboxes] })
export class FeedsSkill implements Skill {
  readonly name = 'feeds';
  readonly host = 'research-intake';
  readonly workers = async () => (await import('./workers.js')).FeedWorkers;
  readonly everyBot = true;
  readonly options = FeedOptions;
  readonly lifecycle = FEEDS_LIFECYCLE;
  readonly operations: Operation[];
  readonly transfers: Transfer[];

  constructor(db: Db, list: FeedList, jobs: Jobs, outages: ModelOutages) {
    this.operations = [...feedOperations(list, jobs), listItems(outages)];
    this.transfers = [
      {
        name: 'feeds',
        formats: ['opml'],
        import: async (file) => {
          const listings = await readOpml(file);
          return db.transact((tx) => importFeeds(list, jobs, tx, listings));
        },
        export: async () =>
          writeOpml(
            await db.feed.findMany({ where: { active: true, origin: { not: 'mail' } }, orderBy: { id: 'asc' } }),
          ),
      },
    ];
  }
}
