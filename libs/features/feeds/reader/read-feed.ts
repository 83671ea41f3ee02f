import { onThread } from '#bounds';
import { Refusal } from '#errors';
import type { DownloadOptions } from '#fetching';
import type { ParsedFeed } from './entry.js';
import type { FeedDocument } from './parse-feed.js';

export const FEED_DOWNLOAD: DownloadOptions = {
  trusted: true,
  timeoutMs: 20_000,
  maxMib: 20,
  accept: 'application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8',
};

const parse = onThread<FeedDocument, ParsedFeed>(new URL('feed-thread.js', import.meta.url));

export function readFeed(document: FeedDocument): Promise<ParsedFeed> {
  return parse(document).catch((error: unknown) => {
    const reason = error instanceof Refusal ? error.message : 'It is not a well-formed RSS, Atom, RDF or JSON feed.';
    const isPage = document.contentType?.startsWith('text/html');
    throw new Refusal(isPage ? `${reason} It is a web page: look on it for the feed's address.` : reason);
  });
}
