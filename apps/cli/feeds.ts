import { Refusal } from '#config';
import { FEED_DOWNLOAD, readFeed } from '#features/feeds/reader';
import { readSource } from '#fetching';

/** Reads one feed as the hourly round would, with no servers and no settings. */
export async function checkFeed(source: string, { json }: { json?: boolean }): Promise<void> {
  const feed = await readSource(source, FEED_DOWNLOAD)
    .then(readFeed)
    .catch((error: unknown) => {
      throw error instanceof Refusal ? new Refusal(`${source}: ${error.message}`) : error;
    });
  const items = feed.items.map(({ title, link, published }) => ({ title, link, published }));
  if (json) return console.log(JSON.stringify({ items }));

  console.log(`${feed.title || 'Untitled feed'}: ${items.length} ${items.length === 1 ? 'item' : 'items'}`);
  for (const { title, link, published } of items)
    console.log(`\n${title || '(untitled)'}\n  ${published ?? 'no date'}  ${link ?? 'no link'}`);
}
