import { Injectable } from '@nestjs/common';
import { Db, type Feed, jsonb, Prisma, type Tx } from '#db';
import { findSecret, redactSecrets } from '#secrets';
import { clip } from '#text';
import { Clock, DAY_MS } from '#time';
import { keyOf, marksOf, storyKeys } from './identity.js';
import type { Entry } from './reader/entry.js';
import type { Reading } from './source.js';

const TITLE_LIMIT = 300;
const LINK_LIMIT = 1000;
/** Mail this recent is news even on a mailbox's first reading, because somebody chose to label it. */
const RECENT_MAIL_MS = 2 * DAY_MS;
/** A feed may bring back an old item at any time, as when its site moves. */
const RECENT_ITEM_MS = 7 * DAY_MS;

const remember = (marks: string[]) => Prisma.sql`
  INSERT INTO "FeedMark" SELECT mark::uuid FROM jsonb_array_elements_text(${jsonb(marks)}) AS mark ORDER BY mark
  ON CONFLICT DO NOTHING RETURNING replace(mark::text, '-', '') AS mark`;

/** One statement for any number of items. `jsonb` also drops the characters that Postgres refuses, which a feed may hold. */
const insertItems = (rows: ReturnType<typeof rowOf>[]) => Prisma.sql`
  INSERT INTO "FeedItem" ("feedId", title, link, text, "publishedAt", "linkKey", "titleKey", status)
  SELECT * FROM jsonb_to_recordset(${jsonb(rows)}) AS r("feedId" int, title text, link text, text text,
    published timestamptz, "linkKey" uuid, "titleKey" uuid, status "FeedItemStatus")`;

/** Whether `first` is an earlier item from another feed. One that will never be posted does not count. */
const IS_EARLIER = Prisma.sql`first.id < copy.id AND first."feedId" <> copy."feedId"
  AND first.status NOT IN ('backlog', 'suspect', 'unscored')`;

/**
 * Marks later copies of a story as duplicates. A match on the headline alone counts for three days, since headlines
 * recur.
 */
const markDuplicates = (ids: number[]) => Prisma.sql`
  UPDATE "FeedItem" copy SET status = 'duplicate'
  WHERE id = ANY (${ids}::int[]) AND (
    EXISTS (SELECT FROM "FeedItem" first WHERE first."linkKey" = copy."linkKey" AND ${IS_EARLIER})
    OR EXISTS (SELECT FROM "FeedItem" first WHERE first."titleKey" = copy."titleKey" AND ${IS_EARLIER}
      AND first."createdAt" > copy."createdAt" - interval '3 days'))
  RETURNING id`;

/** Stores each item once, even if a feed repeats or edits it. */
@Injectable()
export class ItemStore {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  /** The items commit with the feed's new position, so a crash neither loses nor repeats any. */
  take(feed: Feed, { items, title = '', ...position }: Reading): Promise<void> {
    return this.db.transact(async (tx) => {
      const unseen = await this.unseen(tx, feed, items);
      // Feeds list the newest first, and ids should rise with time.
      const rows = unseen.toReversed().map((item) => rowOf(feed, item, this.clock.now()));
      if (rows.length > 0) await tx.$executeRaw(insertItems(rows));
      await tx.feed.updateMany({
        where: { id: feed.id },
        data: { ...position, title: feed.title || clean(title), readAt: this.clock.date() },
      });
    });
  }

  /** Marks the items that another feed had first as duplicates, and returns the rest. */
  async withoutDuplicates<Item extends { id: number }>(items: Item[]): Promise<Item[]> {
    const marked = await this.db.$queryRaw<{ id: number }[]>(markDuplicates(items.map(({ id }) => id)));
    const copies = new Set(marked.map(({ id }) => id));
    return items.filter(({ id }) => !copies.has(id));
  }

  private async unseen(tx: Tx, feed: Feed, items: Entry[]): Promise<Entry[]> {
    // A Message-ID is the same in every mailbox.
    const marks = feed.origin === 'mail' ? items.map(({ id }) => [keyOf('mail', id)]) : marksOf(feed.id, items);
    const added = await tx.$queryRaw<{ mark: string }[]>(remember(marks.flat()));
    const fresh = new Set(added.map(({ mark }) => mark));
    // Deleting each mark as it is used also catches an item that one document lists twice.
    return items.filter((_, index) => marks[index]?.map((mark) => fresh.delete(mark)).every(Boolean));
  }
}

const clean = (title: string) => clip(redactSecrets(title).toWellFormed(), TITLE_LIMIT);

function isNews({ origin, readAt }: Feed, { published }: Entry, now: number): boolean {
  const at = Date.parse(published ?? '');
  if (origin === 'mail') return readAt !== null || at > now - RECENT_MAIL_MS;
  // Some feeds give 1970 or the year 1 for an item that has no date.
  const isOld = at > DAY_MS && at < now - RECENT_ITEM_MS;
  return readAt !== null && !isOld;
}

function rowOf(feed: Feed, item: Entry, now: number) {
  const { title, link, text, published } = item;
  const isMail = feed.origin === 'mail';
  return {
    ...(!isMail && storyKeys(item)),
    feedId: feed.id,
    title: clean(title || clip(text, TITLE_LIMIT / 3)) || '(untitled)',
    link: link && link.length <= LINK_LIMIT && !findSecret(link) ? link : null,
    text: redactSecrets(text),
    published,
    status: isNews(feed, item, now) ? 'waiting' : 'backlog',
  };
}
