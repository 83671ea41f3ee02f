import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import { isOutOfBounds } from '#bounds';
import { Refusal } from '#config';
import type { DownloadOptions } from '#fetching';
import type { ParsedFeed } from './entry.js';
import type { FeedDocument } from './parse-feed.js';

const PARSE_MS = 30_000;
const IDLE_MS = 10_000;

export const FEED_DOWNLOAD: DownloadOptions = {
  trusted: true,
  timeoutMs: 20_000,
  maxMib: 20,
  accept: 'application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8',
};

let parser: Piscina<FeedDocument, ParsedFeed> | undefined;
/** One at a time, so that a document's time limit does not count its wait. */
const inTurn = pLimit(1);

/** Parses on a thread of its own, so that chat never waits for a large feed. The thread's memory goes when it idles. */
export function readFeed(document: FeedDocument): Promise<ParsedFeed> {
  return inTurn(async () => {
    const { Piscina } = await import('piscina');
    parser ??= new Piscina({
      filename: new URL('parse-feed.js', import.meta.url).href,
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_MS,
    });
    const signal = AbortSignal.timeout(PARSE_MS);
    return parser.run(document, { signal }).catch((error: unknown) => {
      if (signal.aborted) throw new Refusal(`It took longer than ${PARSE_MS / 1000} s to parse.`);
      if ((error as { code?: string }).code === 'ERR_WORKER_OUT_OF_MEMORY')
        throw new Refusal('It needs more memory to parse than there is.');
      const hint = document.contentType?.startsWith('text/html')
        ? " It is a web page: look on it for the feed's address."
        : '';
      const reason = isOutOfBounds(error) ? error.message : 'It is not a well-formed RSS, Atom, RDF or JSON feed.';
      throw new Refusal(reason + hint);
    });
  });
}
