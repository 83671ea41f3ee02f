import type { Opml } from 'feedsmith';
import { checkXml } from '#bounds';
import { Refusal } from '#errors';
import { decodeText } from '#text';
import { Listing } from './listings.js';

/** The XML parser needs some forty bytes for each byte of text. */
const LARGEST_MIB = 4;
const MOST_PARTS = 200_000;

const flatten = (outlines: Opml.Outline<string>[] = []): Opml.Outline<string>[] =>
  outlines.flatMap((outline) => [outline, ...flatten(outline.outlines)]);

/** Every outline that has an `xmlUrl`, in whatever folder. */
export async function readOpml({ name, bytes }: { name: string; bytes: Buffer }): Promise<Listing[]> {
  if (bytes.length > LARGEST_MIB * 2 ** 20) throw new Refusal(`${name} is larger than ${LARGEST_MIB} MiB. Split it.`);
  const { parseOpml } = await import('feedsmith');
  const text = decodeText(bytes);
  checkXml(text, MOST_PARTS);
  let outlines: Opml.Outline<string>[];
  try {
    outlines = flatten(parseOpml(text).body?.outlines).filter(({ xmlUrl }) => xmlUrl);
  } catch {
    throw new Refusal(`${name} is not OPML. Export your subscriptions from a feed reader as OPML.`);
  }
  if (!/<\/opml\s*>/i.test(text)) throw new Refusal(`${name} is cut short: it has no closing </opml>.`);
  if (outlines.length === 0) throw new Refusal(`${name} lists no feeds: no outline has an xmlUrl.`);
  return outlines.map(({ xmlUrl, title, text: label }, index) => {
    const listing = Listing.safeParse({ url: xmlUrl, title: (title ?? label)?.slice(0, 300) });
    if (listing.success) return listing.data;
    const which = `feed ${index + 1} (${title ?? label ?? 'untitled'})`;
    throw new Refusal(`${name}: the xmlUrl of ${which} is not an http:// or https:// address. Nothing was imported.`);
  });
}

export async function writeOpml(feeds: Listing[]): Promise<string> {
  if (feeds.length === 0) throw new Refusal('There are no feeds to export.');
  const { generateOpml } = await import('feedsmith');
  const outlines = feeds.map(({ url, title }) => ({ type: 'rss', text: title || url, xmlUrl: url }));
  return generateOpml({ head: { title: 'zao-fleet' }, body: { outlines } });
}
