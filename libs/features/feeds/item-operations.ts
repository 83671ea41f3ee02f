import { z } from 'zod';
import { FeedItemStatus, HeadsUpForm } from '#db';
import { defineOperation, paged, pageOf, PageQuery } from '#skill';
import { Scores } from './announcer.js';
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
  scores: Scores,
  summary: z.string().nullable(),
  headsUps: z.array(z.object({ bot: z.string(), form: z.enum(HeadsUpForm) })),
});

export const listItems = defineOperation({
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
    const views = items.map((item) => ({ ...item, feed: nameOf(item.feed) }));
    return pageOf(views, limit, ({ id }) => String(id));
  },
});
