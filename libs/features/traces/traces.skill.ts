import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Refusal } from '#config';
import { Channel, PostStatus, type Turn, type Tx } from '#db';
import { Content } from '#posts';
import { defineOperation, type Operation, paged, pageOf, PageQuery, type Skill } from '#skill';
import { TURN_OUTCOMES } from '#turns';

const Step = z.object({
  stage: z.string(),
  verdict: z.string(),
  reason: z.string().optional(),
  ms: z.number(),
  costUsd: z.number(),
  drafts: z.array(z.string()).optional(),
  at: z.string(),
});

const TurnView = z.object({
  id: z.uuid(),
  bot: z.string(),
  chat: z.object({ id: z.int(), title: z.string(), channel: z.enum(Channel) }),
  topic: z.int(),
  userId: z.string(),
  userName: z.string(),
  text: z.string(),
  reply: z.string().nullable(),
  outcome: z.enum(TURN_OUTCOMES),
  costUsd: z.number(),
  trace: z.array(Step),
  createdAt: z.date(),
});

const PostView = z.object({
  id: z.uuid(),
  bot: z.string(),
  chatId: z.int(),
  turnId: z.uuid().nullable(),
  text: z.string(),
  status: z.enum(PostStatus),
  reason: z.string().nullable(),
  createdAt: z.date(),
});

const Listing = PageQuery.extend({ cursor: z.uuid().optional(), bot: z.string().optional() });
const OWNER = { role: 'owner' } as const;

async function viewTurns(db: Tx, turns: Turn[]) {
  const chats = await db.chat.findMany({ where: { id: { in: turns.map(({ chatId }) => chatId) } } });
  return turns.map((turn) => {
    const trace = z.array(Step).parse(turn.trace);
    const costUsd = Number(trace.reduce((sum, step) => sum + step.costUsd, 0).toFixed(6));
    return {
      ...turn,
      trace,
      costUsd,
      chat: chats.find(({ id }) => id === turn.chatId) ?? { id: turn.chatId, title: '', channel: 'telegram' },
    };
  });
}

const viewPost = <Row extends { content: unknown }>(post: Row) => ({ ...post, text: Content.parse(post.content).text });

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
        const holds = q && { contains: q.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' as const };
        const where = {
          ...filters,
          id: { lt: cursor },
          OR: holds ? [{ text: holds }, { userName: holds }] : undefined,
        };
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
        return { ...turn, posts: posts.map(viewPost), failedWorkId: failed && Number(failed.id) };
      },
    }),
    defineOperation({
      name: 'posts.list',
      description: 'List posts, newest first',
      input: Listing.extend({ status: z.enum(PostStatus).optional() }),
      output: paged(PostView),
      access: OWNER,
      admin: 'GET posts',
      run: async ({ cursor, limit, ...filters }, { db }) => {
        const posts = await db.post.findMany({
          where: { ...filters, id: { lt: cursor } },
          orderBy: { id: 'desc' },
          take: limit + 1,
        });
        return pageOf(posts.map(viewPost), limit, ({ id }) => id);
      },
    }),
  ];
}
