import type { Lifecycle } from '#db';

export const FEEDS_LIFECYCLE: Lifecycle = {
  /** Feeds take their back catalogue again. Mail goes on from its place, since each letter waits for approval. */
  async afterRestore(tx) {
    await tx.feed.updateMany({
      where: { origin: { not: 'mail' } },
      data: { readAt: null, etag: null, lastModified: null, cursor: null },
    });
    await tx.feedItem.updateMany({ where: { status: { in: ['waiting', 'relevant'] } }, data: { status: 'backlog' } });
    await tx.headsUp.updateMany({ where: { form: 'held' }, data: { form: 'digest' } });
  },
};
