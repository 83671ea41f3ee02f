import type { Lifecycle, Prisma, Tx } from '#db';

const BLANK = { content: { text: '' }, reason: null };

/** Erases these posts' words, and stops those that are not sent yet. The rows and buttons stay. */
export async function blankPosts(tx: Tx, where: Prisma.PostWhereInput): Promise<void> {
  const ids = (await tx.post.findMany({ where, select: { id: true } })).map(({ id }) => id);
  if (ids.length === 0) return;
  await tx.$executeRaw`DELETE FROM "Work" WHERE message -> 'post' ->> 'id' = ANY (${ids})`;
  await tx.$executeRaw`
    UPDATE "Post" SET content = '{"text": ""}' || (
        SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(content) WHERE key IN ('buttons', 'onReply')),
      reason = NULL,
      status = CASE WHEN status IN ('checking', 'awaiting_approval', 'queued', 'sending', 'unknown', 'failed') THEN 'silenced' ELSE status END
    WHERE id = ANY (${ids}::uuid[])`;
}

export const POSTS_LIFECYCLE: Lifecycle = {
  async eraseTurns(tx, { ids, answersOnly }) {
    const where = { turnId: { in: ids } };
    await (answersOnly ? blankPosts(tx, where) : tx.post.deleteMany({ where }));
  },

  /** A post with a key keeps its row, so that it is never posted again. */
  async expire(tx, cutoff) {
    const open = await tx.approval.findMany({
      where: { status: { in: ['pending', 'failed'] } },
      select: { cardIds: true },
    });
    const ended: Prisma.PostWhereInput = {
      createdAt: { lt: cutoff },
      status: { in: ['sent', 'unknown', 'failed', 'silenced'] },
      id: { notIn: open.flatMap(({ cardIds }) => cardIds) },
    };
    await tx.post.deleteMany({ where: { ...ended, key: null } });
    await tx.post.updateMany({ where: { ...ended, content: { not: BLANK.content } }, data: BLANK });
  },

  async afterRestore(tx, { knowsHistory, reason }) {
    if (knowsHistory)
      await tx.$executeRaw`
        UPDATE "Post" p SET status = later.status::text::"PostStatus", content = later.content, reason = later.reason,
          "messageIds" = later."messageIds"
        FROM fleet_replaced."Post" later WHERE later.id = p.id AND p.status <> 'sent'
          AND later.status::text IN ('sent', 'silenced', 'unknown', 'queued', 'sending')`;
    await tx.post.updateMany({ where: { status: 'checking' }, data: { status: 'failed', reason } });
    const underWay: Prisma.PostWhereInput = { status: { in: ['queued', 'sending'] } };
    return (await tx.post.updateMany({ where: underWay, data: { status: 'unknown', reason } })).count;
  },
};
