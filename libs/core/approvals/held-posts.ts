// A post that is held for approval has one approval, of any kind. Its key names the post, and its payload holds the post.
import { z } from 'zod';
import type { Tx } from '#db';
import { Outgoing } from '#posts';

export const heldPostKey = (postId: string): string => `post:${postId}`;

const CarriesPost = z.object({ post: Outgoing });
const heldPostIn = (payload: unknown) => CarriesPost.safeParse(payload).data?.post;

export async function approvalsOfPosts(tx: Tx, postIds: string[]): Promise<{ id: string; post?: Outgoing }[]> {
  if (postIds.length === 0) return [];
  const rows = await tx.approval.findMany({ where: { key: { in: postIds.map(heldPostKey) } } });
  return rows.map(({ id, payload }) => ({ id, post: heldPostIn(payload) }));
}

export async function oldestHeldPosts(tx: Tx, take: number): Promise<{ bot: string; kind: string; post: Outgoing }[]> {
  const where = { status: 'pending' as const, key: { startsWith: heldPostKey('') } };
  return (await tx.approval.findMany({ where, orderBy: { id: 'asc' }, take })).flatMap(({ bot, kind, payload }) => {
    const post = heldPostIn(payload);
    return post ? { bot, kind, post } : [];
  });
}
