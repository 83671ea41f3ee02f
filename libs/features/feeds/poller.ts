import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Db, type Feed, isDatabaseOutage } from '#db';
import { describeError } from '#errors';
import { FetchFailed } from '#fetching';
import { Posts } from '#posts';
import { clip } from '#text';
import { Clock, DAY_MS, pause } from '#time';
import { FeedList, shownUrl } from './feed-list.js';
import { ItemStore } from './item-store.js';
import { Mailboxes } from './mail/mailboxes.js';
import { FeedSettings } from './settings.js';
import { type Reading, type Unparsed, webFeed } from './source.js';

const DOWNLOADS_AT_ONCE = 16;
/** The poller pauses after storing each feed, to leave the processor and the database free for chat. */
const REST_MS = 12;
/** A feed that keeps breaking and recovering is reported at most this often. */
const QUIET_MS = 7 * DAY_MS;
const MOST_NAMED = 15;

/** Reads every source that is due. A failing source is retried less and less often, and does not hold up the others. */
@Injectable()
export class FeedPoller {
  private readonly inTurn = pLimit(1);
  /** One feed is parsed while another is stored. More would only fill the heap. */
  private readonly inMemory = pLimit(2);

  constructor(
    private readonly db: Db,
    private readonly list: FeedList,
    private readonly store: ItemStore,
    private readonly mailboxes: Mailboxes,
    private readonly settings: FeedSettings,
    private readonly posts: Posts,
    private readonly clock: Clock,
  ) {}

  async poll(signal: AbortSignal): Promise<void> {
    await this.list.sync();
    const due = await this.db.feed.findMany({
      where: { active: true, OR: [{ retryAt: null }, { retryAt: { lte: this.clock.date() } }] },
      orderBy: [{ failures: 'asc' }, { id: 'asc' }],
    });
    const limit = pLimit(DOWNLOADS_AT_ONCE);
    // Wait for every read, even after one fails, so that a retry of this poll never overlaps it.
    const results = await Promise.allSettled(due.map((feed) => limit(() => this.read(feed, signal))));
    await this.reportBroken();
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  private async read(feed: Feed, signal: AbortSignal): Promise<void> {
    const source = this.mailboxes.all.find(({ url }) => url === feed.url)?.read ?? webFeed;
    try {
      const found = await source(feed, signal);
      if (found) await this.inMemory(() => this.take(feed, found));
    } catch (error) {
      signal.throwIfAborted();
      if (isDatabaseOutage(error)) throw error;
      return this.backOff(feed, error);
    }
    if (feed.failures > 0)
      await this.db.feed.update({ where: { id: feed.id }, data: { failures: 0, error: null, retryAt: null } });
  }

  private async take(feed: Feed, found: Reading | Unparsed): Promise<void> {
    const reading = typeof found === 'function' ? await found() : found;
    await this.inTurn(() => this.store.take(feed, reading).then(() => pause(REST_MS)));
  }

  /** Tries a failing feed again at the next poll, then after two polls, then four, up to a day. */
  private async backOff({ id, failures, reportedAt }: Feed, error: unknown): Promise<void> {
    const asked = error instanceof FetchFailed ? error.retryAfterMs : 0;
    const waitMs = Math.min(Math.max((2 ** failures - 1) * this.settings.pollMs, asked), DAY_MS);
    const isNews = failures === 0 && reportedAt !== null && reportedAt.getTime() < this.clock.now() - QUIET_MS;
    await this.db.feed.update({
      where: { id },
      data: {
        failures: failures + 1,
        error: clip(describeError(error), 300),
        retryAt: this.clock.fromNow(waitMs),
        ...(isNews && { reportedAt: null }),
      },
    });
  }

  /** Reports all broken feeds in one alert, since a network fault breaks them all at once. */
  private reportBroken(): Promise<void> {
    return this.db.transact(async (tx) => {
      const reportedAt = this.clock.date();
      const broken = await tx.feed.updateManyAndReturn({
        where: { active: true, failures: { gt: 0 }, reportedAt: null },
        data: { reportedAt },
      });
      if (broken.length === 0) return;
      const lines = broken
        .slice(0, MOST_NAMED)
        .map((feed) => `${feed.id}. ${feed.title && `${feed.title}, `}${shownUrl(feed.url)}: ${feed.error}`);
      if (broken.length > MOST_NAMED) lines.push(`…and ${broken.length - MOST_NAMED} more.`);
      await this.posts.alert(tx, `feeds:${reportedAt.getTime()}`, {
        header: broken.length === 1 ? 'A feed is failing.' : `${broken.length} feeds are failing.`,
        text: lines.join('\n'),
        footer: "I'll keep trying, less and less often, and won't tell you again. /feeds list shows how they stand.",
      });
    });
  }
}
