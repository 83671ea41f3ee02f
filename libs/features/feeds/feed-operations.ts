import { z } from 'zod';
import type { Jobs } from '#bus';
import { type Feed, FeedOrigin, type Tx } from '#db';
import { Refusal } from '#errors';
import { isWebAddress } from '#fetching';
import { slotsFrom } from '#posts';
import { defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';
import { type FeedList, nameOf, shownUrl } from './feed-list.js';
import { requestRound } from './jobs.js';
import { FeedUrl, Listing } from './listings.js';
import { readOpml } from './opml.js';

const OWNER = { role: 'owner' } as const;
/** The placeholder that ingress puts where it removed a secret. */
const REDACTION = /\[[^[\]]+ removed\]/;
export const RowId = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

const FeedView = z.object({
  id: z.int(),
  title: z.string(),
  url: z.string(),
  origin: z.enum(FeedOrigin),
  /** When it last had anything new to read. */
  readAt: z.date().nullable(),
  error: z.string().nullable(),
  retryAt: z.date().nullable(),
});

const viewOf = (feed: Feed): z.infer<typeof FeedView> =>
  FeedView.parse({ ...feed, title: nameOf(feed), url: shownUrl(feed.url) });

function lineOf({ id, title, url, error }: z.infer<typeof FeedView>): string {
  return `${id}. ${title === url ? url : `${title}, ${url}`}${error ? ` (failing: ${error})` : ''}`;
}

function parseList(args: string) {
  if (!/^\d*$/.test(args)) throw new Refusal('Use /feeds add, /feeds list, /feeds remove or /feeds poll.');
  return { cursor: args || undefined };
}

function parseAdd(args: string) {
  if (REDACTION.test(args))
    throw new Refusal('That address holds a secret, which I remove from chat. Add it in the portal or rss-feeds.yaml.');
  const [url = '', ...title] = args.split(/\s+/);
  if (title.some(isWebAddress)) throw new Refusal('Add one feed at a time, or many with fleet import feeds.');
  return { url: url.replace(/^<(.*)>$/, '$1'), title: title.join(' ') };
}

export async function importFeeds(list: FeedList, jobs: Jobs, tx: Tx, listings: Listing[]): Promise<string> {
  const added = await list.add(tx, listings, 'owner');
  await requestRound(jobs, tx);
  return `Feeds added: ${added}. Already watched: ${listings.length - added}.`;
}

export function feedOperations(list: FeedList, jobs: Jobs): Operation[] {
  return [
    defineOperation({
      name: 'feeds.list',
      description: 'List the watched feeds',
      input: PageQuery.extend({ cursor: RowId.optional() }),
      output: paged(FeedView),
      access: OWNER,
      admin: 'GET feeds',
      command: { name: 'feeds list', aliases: ['feeds'], parse: parseList },
      run: async ({ cursor, limit }, { db }) => {
        const where = { active: true, id: { gt: cursor } };
        const feeds = await db.feed.findMany({ where, orderBy: { id: 'asc' }, take: limit + 1 });
        return pageOf(feeds.map(viewOf), limit, ({ id }) => String(id));
      },
      render: ({ items, next }) => ({
        text:
          [...items.map(lineOf), ...(next ? [`More: /feeds list ${next}`] : [])].join('\n') ||
          'No feeds yet. Add one with /feeds add <url>.',
        source: 'trusted',
        // The title and the error come from the feed's server, so both are marked as outside text.
        slots: items.flatMap(({ title, url, error }) => slotsFrom('outside', title === url ? undefined : title, error)),
      }),
    }),
    defineOperation({
      name: 'feeds.add',
      description: 'Watch a feed',
      input: Listing,
      output: FeedView,
      access: OWNER,
      writes: true,
      admin: 'POST feeds',
      command: {
        name: 'feeds add',
        usage: '<url> [title]',
        parse: parseAdd,
      },
      run: async (listing, { db }) => {
        if ((await list.add(db, [listing], 'owner')) === 0) throw new Refusal('I already watch that feed.', 'conflict');
        await requestRound(jobs, db);
        return viewOf(await db.feed.findUniqueOrThrow({ where: { url: listing.url } }));
      },
      render: ({ id, title }) => `Added feed ${id}, ${title}. What it holds now is not posted, only what comes next.`,
    }),
    defineOperation({
      name: 'feeds.import',
      description: 'Watch every feed in an OPML file',
      input: z.object({ name: z.string().max(300), base64: z.base64() }),
      output: z.object({ summary: z.string() }),
      access: OWNER,
      writes: true,
      admin: 'POST feeds/import',
      run: async ({ name, base64 }, { db }) => {
        const listings = await readOpml({ name, bytes: Buffer.from(base64, 'base64') });
        return { summary: await importFeeds(list, jobs, db, listings) };
      },
    }),
    defineOperation({
      name: 'feeds.remove',
      description: 'Stop watching a feed',
      input: z.object({ feed: z.union([RowId, FeedUrl], "must be a feed's number or address") }),
      output: FeedView,
      access: OWNER,
      writes: true,
      admin: 'DELETE feeds/:feed',
      command: { name: 'feeds remove', usage: '<number or url>', parse: (feed) => ({ feed }) },
      run: async ({ feed }, { db }) =>
        viewOf(await list.remove(db, typeof feed === 'number' ? { id: feed } : { url: feed })),
      render: ({ title }) => `Removed ${title}. Its items are kept.`,
    }),
    defineOperation({
      name: 'feeds.poll',
      description: 'Read every feed now, the failing ones too',
      input: z.object({}),
      output: z.object({ started: z.boolean() }),
      access: OWNER,
      writes: true,
      admin: 'POST feeds/polls',
      command: { name: 'feeds poll' },
      run: async (_, { db }) => {
        await db.feed.updateMany({ where: { retryAt: { not: null } }, data: { retryAt: null } });
        await requestRound(jobs, db);
        return { started: true };
      },
      render: () => 'Reading the feeds now.',
    }),
  ];
}
