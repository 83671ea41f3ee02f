import { blankRejections, deleteRejectionsOf } from '#bots';
import { markDeliveryUnknown } from '#conversations';
import type { Lifecycle, Prisma } from '#db';
import { blankBreakerAlerts, blankPosts, postIdsOfTurns } from './post-erasure.js';

export const POSTS_LIFECYCLE: Lifecycle = {
  async forget(tx, { userId }) {
    await blankBreakerAlerts(tx, await deleteRejectionsOf(tx, userId));
  },

  async eraseTurns(tx, { ids, answersOnly }) {
    if (!answersOnly) {
      await tx.post.deleteMany({ where: { turnId: { in: ids } } });
      return;
    }
    const postIds = await postIdsOfTurns(tx, ids);
    await blankBreakerAlerts(tx, await blankRejections(tx, postIds));
    await blankPosts(tx, postIds);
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
    const { count } = await tx.post.updateMany({ where: underWay, data: { status: 'unknown', reason } });
    const unknown = await tx.post.findMany({ where: { status: 'unknown' }, select: { turnId: true } });
    await markDeliveryUnknown(
      tx,
      unknown.flatMap(({ turnId }) => turnId ?? []),
    );
    return count;
  },
};
