import { z } from 'zod';
import { type Feed, type FeedItem, FeedItemStatus, type HeadsUp, HeadsUpForm, PostStatus } from '#db';
import type { ModelOutages } from '#models';
import { findPosts } from '#posts';
import { defineOperation, paged, pageOf, PageQuery } from '#skill';
import { postKeyOf, Scores } from './announcer.js';
import { nameOf } from './feed-list.js';
import { RowId } from './feed-operations.js';

const ItemView = z.object({
  id: z.int(),
  feedId: z.int(),
  feed: z.string(),
  title: z.string(),
  link: z.string().nullable(),
  publishedAt: z.date().nullable(),
  createdAt: z.date(),
  status: z.enum(FeedItemStatus),
  note: z.string().nullable().describe('Why it waits, or why it was not posted though it is relevant'),
  scores: Scores,
  summary: z.string().nullable(),
  headsUps: z.array(z.object({ bot: z.string(), form: z.enum(HeadsUpForm), delivery: z.enum(PostStatus).nullable() })),
});

type StoredItem = FeedItem & { feed: Feed; headsUps: HeadsUp[] };

function whyNotPosted({ status, feed, waitReason, headsUps }: StoredItem, isModelAway: boolean): string | null {
  if (status === 'waiting') {
    if (!feed.active) return 'Its feed was removed, so it will not be scored.';
    if (isModelAway) return 'The model service is not answering. It is scored once that is back.';
    return `${waitReason ?? 'It has just been read.'} The next round tries to score it.`;
  }
  if (headsUps.some(({ form }) => form === 'held'))
    return "The group has had today's heads-ups and digest, so it waits for tomorrow's digest.";
  if (status === 'announced' && headsUps.length === 0)
    return 'It was not posted: no bot that it matters to has a group for news. Send one /announce in a group.';
  return null;
}

export const listItems = (outages: ModelOutages) =>
  defineOperation({
    name: 'feeds.items',
    description: 'List the items of feeds and mail with their scores, newest first',
    input: PageQuery.extend({
      cursor: RowId.optional(),
      feedId: RowId.optional(),
      status: z.enum(FeedItemStatus).optional(),
    }),
    output: paged(ItemView),
    access: { role: 'owner' },
    admin: 'GET feeds/items',
    run: async ({ cursor, limit, feedId, status }, { db }) => {
      const items = await db.feedItem.findMany({
        where: { feedId, status, id: { lt: cursor } },
        include: { feed: true, headsUps: true },
        orderBy: { id: 'desc' },
        take: limit + 1,
      });
      const posts = await findPosts(db, { keys: items.flatMap(({ headsUps }) => headsUps.map(postKeyOf)) });
      const deliveries = new Map(posts.map((post) => [post.key, post.status]));
      const isModelAway = Boolean(await outages.current());
      const views = items.map((item) => ({
        ...item,
        feed: nameOf(item.feed),
        note: whyNotPosted(item, isModelAway),
        headsUps: item.headsUps.map((headsUp) => ({
          ...headsUp,
          delivery: deliveries.get(postKeyOf(headsUp)) ?? null,
        })),
      }));
      return pageOf(views, limit, ({ id }) => String(id));
    },
  });
