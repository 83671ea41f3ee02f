import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { findSetAside } from '#bus';
import { findTurn, listTurns, TURN_OUTCOMES } from '#conversations';
import { Refusal } from '#errors';
import { listPosts, postsOfTurn } from '#posts';
import { defineOperation, type Operation, paged, pageOf, PageQuery, type Skill } from '#skill';
import { PostView, ShownStatus, TurnView, viewPosts, viewTurns } from './views.js';

const Listing = PageQuery.extend({
  cursor: z.uuid().optional(),
  bot: z.string().optional(),
  q: z.string().trim().max(200).optional(),
});
const OWNER = { role: 'owner' } as const;

/** Shows the owner what became of each turn and post, for instance why a bot did not answer. */
@Injectable()
export class TracesSkill implements Skill {
  readonly name = 'traces';
  readonly host = 'admin';
  readonly operations: Operation[] = [
    defineOperation({
      name: 'turns.list',
      description: "List turns with their traces, newest first; `q` searches members' words, names, @handles and ids",
      input: Listing.extend({ outcome: z.enum(TURN_OUTCOMES).optional() }),
      output: paged(TurnView),
      access: OWNER,
      admin: 'GET turns',
      run: async ({ cursor, limit, q, ...filters }, { db }) => {
        const turns = await listTurns(db, { ...filters, search: q, cursor, take: limit + 1 });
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
        const stored = await findTurn(db, id);
        if (!stored) throw new Refusal('There is no such turn.', 'not_found');
        const [turn] = await viewTurns(db, [stored]);
        const posts = await postsOfTurn(db, id);
        const failed = await findSetAside(db, { turnId: id });
        return { ...turn, posts: await viewPosts(db, posts), failedWorkId: failed?.id ?? null };
      },
    }),
    defineOperation({
      name: 'posts.list',
      description: 'List posts, newest first; `q` searches their words',
      input: Listing.extend({ status: ShownStatus.optional() }),
      output: paged(PostView),
      access: OWNER,
      admin: 'GET posts',
      run: async ({ cursor, limit, q, ...filters }, { db }) => {
        const posts = await listPosts(db, { ...filters, search: q, cursor, take: limit + 1 });
        return pageOf(await viewPosts(db, posts), limit, ({ id }) => id);
      },
    }),
  ];
}
