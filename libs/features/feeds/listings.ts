import { z } from 'zod';
import { describeIssues, readYaml } from '#config';
import { ConfigError } from '#errors';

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

const Label = z.coerce.string().max(300).nullish();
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
