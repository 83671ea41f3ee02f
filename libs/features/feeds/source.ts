import { hash } from 'node:crypto';
import type { Feed } from '#db';
import { download } from '#fetching';
import type { Entry } from './reader/entry.js';
import { FEED_DOWNLOAD, readFeed } from './reader/read-feed.js';

/** What a source holds now, and what to remember for the next reading. */
export interface Reading extends Partial<Pick<Feed, 'title' | 'etag' | 'lastModified' | 'cursor'>> {
  items: Entry[];
}

/** A downloaded document that is not yet parsed. Parsing takes far more memory, so the poller decides when to do it. */
export type Unparsed = () => Promise<Reading>;

/** Undefined when nothing has changed. A failure is thrown, in words that the owner can act on. */
export type Source = (feed: Feed, signal: AbortSignal) => Promise<Reading | Unparsed | undefined>;

export const webFeed: Source = async (feed, signal) => {
  const document = await download(feed.url, { ...FEED_DOWNLOAD, signal }, feed);
  if (!document) return undefined;
  // Many servers ignore conditional requests, so a hash of the body also shows whether anything changed.
  const cursor = hash('sha1', document.bytes);
  if (cursor === feed.cursor) return undefined;
  const { etag, lastModified } = document;
  return async () => ({ ...(await readFeed(document)), cursor, etag, lastModified });
};
