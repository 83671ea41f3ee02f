// A post that is held for approval has one approval, of any kind. Its key names the post, and its payload holds the post.
import type { Tx } from '#db';
import { Outgoing, postIn } from '#posts';

export const heldPostKey = (postId: string): string => `post:${postId}`;

export async function approvalsOfPosts(tx: Tx, postIds: string[]): Promise<{ id: string; post?: Outgoing }[]> {
  if (postIds.length === 0) return [];
  const rows = await tx.approval.findMany({ where: { key: { in: postIds.map(heldPostKey) } } });
  return rows.map(({ id, payload }) => ({ id, post: postIn(payload) }));
}

export async function oldestHeldPosts(tx: Tx, take: number): Promise<{ bot: string; kind: string; post: Outgoing }[]> {
  const where = { status: 'pending' as const, key: { startsWith: heldPostKey('') } };
  return (await tx.approval.findMany({ where, orderBy: { id: 'asc' }, take })).flatMap(({ bot, kind, payload }) => {
    const post = postIn(payload);
    return post ? { bot, kind, post } : [];
  });
}
