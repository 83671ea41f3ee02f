import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Settings } from '#config';
import { Db, type Feed, type FeedOrigin, jsonb, Prisma, type Tx } from '#db';
import { ConfigError, Refusal } from '#errors';
import { Posts } from '#posts';
import { redactSecrets } from '#secrets';
import { keyOf } from './identity.js';
import { type Listing, readFeedFile } from './listings.js';
import { Mailboxes } from './mail/mailboxes.js';

const MOST_FEEDS = 10_000;
const FILE = 'rss-feeds.yaml';

/** Makes a re-added feed start like a new one, so that items published while it was off the list are not posted. */
const UNREAD_STATE = {
  active: true,
  readAt: null,
  etag: null,
  lastModified: null,
  cursor: null,
  retryAt: null,
  failures: 0,
  error: null,
  reportedAt: null,
};

const retitle = (listings: Listing[]) => Prisma.sql`
  UPDATE "Feed" f SET title = r.title FROM jsonb_to_recordset(${jsonb(listings)}) AS r(url text, title text)
  WHERE f.url = r.url AND r.title NOT IN ('', f.title)`;

/** An address without its login and query, where private feeds keep their keys. */
export function shownUrl(url: string): string {
  const { protocol, host, pathname, search } = new URL(url);
  return redactSecrets(`${protocol}//${host}${pathname}${search && '?…'}`);
}

export const nameOf = ({ title, url }: Pick<Feed, 'title' | 'url'>): string => title || shownUrl(url);

/** Which feeds and mailboxes are watched. */
@Injectable()
export class FeedList {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly mailboxes: Mailboxes,
    private readonly posts: Posts,
  ) {}

  /** Adds feeds, and returns how many were new. */
  async add(tx: Tx, listings: Listing[], origin: FeedOrigin): Promise<number> {
    const tooMany = new Refusal(`The fleet watches ${MOST_FEEDS} feeds at most. Nothing was added.`);
    if (listings.length > MOST_FEEDS) throw tooMany;
    const revived = await tx.feed.updateMany({
      where: { url: { in: listings.map(({ url }) => url) }, active: false },
      data: { ...UNREAD_STATE, origin },
    });
    await tx.$executeRaw(retitle(listings));
    // Skip known feeds, because even an insert that conflicts uses up an id, and this runs every hour.
    const known = new Set((await tx.feed.findMany({ select: { url: true } })).map(({ url }) => url));
    const data = listings.filter(({ url }) => !known.has(url)).map(({ url, title }) => ({ url, title, origin }));
    const created = await tx.feed.createMany({ data, skipDuplicates: true });
    if ((await tx.feed.count({ where: { active: true } })) > MOST_FEEDS) throw tooMany;
    return revived.count + created.count;
  }

  async remove(tx: Tx, which: { id: number } | { url: string }): Promise<Feed> {
    const feed = await tx.feed.findFirst({ where: { ...which, active: true } });
    if (!feed) throw new Refusal('There is no such feed. /feeds list shows their numbers.', 'not_found');
    if (feed.origin !== 'owner') {
      const place = feed.origin === 'file' ? FILE : 'the mail settings';
      throw new Refusal(`${nameOf(feed)} comes from ${place}. Remove it there.`, 'conflict');
    }
    return tx.feed.update({ where: { id: feed.id }, data: { active: false } });
  }

  /** Brings the list in line with the file and the mail settings. A faulty file changes nothing, and is reported once. */
  async sync(): Promise<void> {
    await this.mirror('mail', this.mailboxes.all);
    try {
      await this.mirror('file', readFeedFile(join(this.settings.home, FILE)));
    } catch (error) {
      if (!(error instanceof ConfigError || error instanceof Refusal)) throw error;
      const text = `${error.message}\nUntil ${FILE} is mended, its feeds stay as they were.`;
      await this.posts.alert(this.db, `feed-file:${keyOf(text)}`, { text });
    }
  }

  private mirror(origin: FeedOrigin, listings: Listing[]): Promise<void> {
    return this.db.transact(async (tx) => {
      const urls = listings.map(({ url }) => url);
      await tx.feed.updateMany({ where: { origin, active: true, url: { notIn: urls } }, data: { active: false } });
      // A feed that was also added by hand now belongs to the file, so that removing it from the file removes it for
      // good.
      await tx.feed.updateMany({ where: { origin: 'owner', url: { in: urls } }, data: { origin } });
      if (listings.length > 0) await this.add(tx, listings, origin);
    });
  }
}
