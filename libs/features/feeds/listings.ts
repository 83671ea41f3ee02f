import { z } from 'zod';
import { ConfigError, describeIssues, readYaml, Refusal } from '#config';
import type { Opml } from 'feedsmith';

export const FeedUrl = z
  .string()
  .trim()
  .max(2000)
  .transform((url) => url.replace(/^feed:(?=http)/i, '').replace(/^feed:/i, 'https:'))
  .pipe(
    z.url({ protocol: /^https?$/, normalize: true, error: 'must be an address that starts with http:// or https://' }),
  );

export const Listing = z.object({ url: FeedUrl, title: z.string().trim().max(300).default('') });
export type Listing = z.output<typeof Listing>;

const Label = z.coerce.string().max(300).optional();
const FileEntry = z.preprocess(
  (entry) => (typeof entry === 'string' ? { url: entry } : entry),
  z
    .strictObject({ url: FeedUrl, title: Label, name: Label })
    .transform(({ url, title, name }): Listing => ({ url, title: title ?? name ?? '' })),
);
const FeedFile = z.preprocess(
  (file) => (Array.isArray(file) ? { feeds: file } : (file ?? {})),
  z.strictObject({ feeds: z.array(FileEntry).nullish() }, 'must be a list, with "- " before each address'),
);

/** `rss-feeds.yaml`: a list, bare or under `feeds`, of addresses or of `{ url, title }`. */
export function readFeedFile(path: string): Listing[] {
  const parsed = FeedFile.safeParse(readYaml(path));
  if (!parsed.success) throw new ConfigError(describeIssues(path, parsed.error));
  return parsed.data.feeds ?? [];
}

const flatten = (outlines: Opml.Outline<string>[] = []): Opml.Outline<string>[] =>
  outlines.flatMap((outline) => [outline, ...flatten(outline.outlines)]);

/** Every outline that has an `xmlUrl`, in whatever folder. */
export async function readOpml({ name, bytes }: { name: string; bytes: Buffer }): Promise<Listing[]> {
  const [{ parseOpml }, { decode }] = await Promise.all([import('feedsmith'), import('./reader/decode.js')]);
  const text = decode(bytes);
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
