import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { TURN_OUTCOMES } from '#conversations';
import type { Prisma } from '#db';
import { Refusal } from '#errors';
import { defineOperation, type Operation, paged, pageOf, PageQuery, type Skill } from '#skill';
import { PostView, ShownStatus, TurnView, viewPosts, viewTurns, withStatus } from './views.js';

const Listing = PageQuery.extend({ cursor: z.uuid().optional(), bot: z.string().optional() });
const OWNER = { role: 'owner' } as const;

/** The trigram index needs three characters or a word's start, so one or two letters find the words that they begin. */
function mentioning(words: string): Prisma.TurnWhereInput[] {
  const literal = words.replace(/[\\%_]/g, '\\$&');
  const patterns = /^[a-z\d]{1,2}$/i.test(words)
    ? [{ startsWith: literal }, { contains: ` ${literal}` }]
    : [{ contains: literal }];
  return patterns.flatMap((pattern) => {
    const filter = { ...pattern, mode: 'insensitive' as const };
    return [{ text: filter }, { userName: filter }];
  });
}

/** Answers "why didn't it answer?". */
@Injectable()
export class TracesSkill implements Skill {
  readonly name = 'traces';
  readonly host = 'admin';
  readonly operations: Operation[] = [
    defineOperation({
      name: 'turns.list',
      description: "List turns with their traces, newest first; `q` searches members' words and names",
      input: Listing.extend({ outcome: z.enum(TURN_OUTCOMES).optional(), q: z.string().trim().max(200).optional() }),
      output: paged(TurnView),
      access: OWNER,
      admin: 'GET turns',
      run: async ({ cursor, limit, q, ...filters }, { db }) => {
        const where = { ...filters, id: { lt: cursor }, OR: q ? mentioning(q) : undefined };
        const turns = await db.turn.findMany({ where, orderBy: { id: 'desc' }, take: limit + 1 });
        return pageOf(await viewTurns(db, turns), limit, ({ id }) => id);
      },
    }),
    defineOperation({
      name: 'turns.get',
      description: 'Read one turn, with its posts and any work of it that was set aside',
      input: z.object({ id: z.uuid() }),
      output: TurnView.extend({ posts: z.array(PostView), failedWorkId: z.int().nullable() }),
      access: OWNER,
      admin: 'GET turns/:id',
      run: async ({ id }, { db }) => {
        const [turn] = await viewTurns(db, await db.turn.findMany({ where: { id } }));
        if (!turn) throw new Refusal('There is no such turn.', 'not_found');
        const posts = await db.post.findMany({ where: { turnId: id }, orderBy: { id: 'asc' } });
        const failed = await db.work.findFirst({ where: { status: 'failed', turnId: id } });
        return { ...turn, posts: await viewPosts(db, posts), failedWorkId: failed && Number(failed.id) };
      },
    }),
    defineOperation({
      name: 'posts.list',
      description: 'List posts, newest first',
      input: Listing.extend({ status: ShownStatus.optional() }),
      output: paged(PostView),
      access: OWNER,
      admin: 'GET posts',
      run: async ({ cursor, limit, status, ...filters }, { db }) => {
        const posts = await db.post.findMany({
          where: { ...filters, ...withStatus(status), id: { lt: cursor } },
          orderBy: { id: 'desc' },
          take: limit + 1,
        });
        return pageOf(await viewPosts(db, posts), limit, ({ id }) => id);
      },
    }),
  ];
}
