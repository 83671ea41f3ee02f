import { Refusal } from '#errors';
import { readSource } from '#fetching';
import { readOpml } from '../opml.js';
import { FEED_DOWNLOAD, readFeed } from '../reader/read-feed.js';

/** A list of subscriptions shows the feeds that an import would add. */
async function read(source: string) {
  const named = (error: unknown) => {
    throw error instanceof Refusal ? new Refusal(`${source}: ${error.message}`) : error;
  };
  const document = await readSource(source, FEED_DOWNLOAD).catch(named);
  if (!/\.opml$/i.test(source)) return readFeed(document).catch(named);
  const listings = await readOpml({ name: source, bytes: document.bytes });
  return { title: source, items: listings.map(({ title, url }) => ({ title, link: url, published: null })) };
}

/** Reads one feed as the hourly round would, with no servers and no settings. */
export async function checkFeed(source: string, { json }: { json?: boolean }): Promise<void> {
  const feed = await read(source);
  const items = feed.items.map(({ title, link, published }) => ({ title, link, published }));
  if (json) return console.log(JSON.stringify({ items }));

  console.log(`${feed.title || 'Untitled feed'}: ${items.length} ${items.length === 1 ? 'item' : 'items'}`);
  for (const { title, link, published } of items)
    console.log(`\n${title || '(untitled)'}\n  ${published ?? 'no date'}  ${link ?? 'no link'}`);
}
