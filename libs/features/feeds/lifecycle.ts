import type { Lifecycle } from '#db';

export const FEEDS_LIFECYCLE: Lifecycle = {
  /**
   * Each feed's next reading is treated as its first, so nothing is posted twice. Mailboxes keep their position,
   * because every mail needs approval before it is posted.
   */
  async afterRestore(tx) {
    await tx.feed.updateMany({
      where: { origin: { not: 'mail' } },
      data: { readAt: null, etag: null, lastModified: null, cursor: null },
    });
    await tx.feedItem.updateMany({ where: { status: { in: ['waiting', 'relevant'] } }, data: { status: 'backlog' } });
    await tx.headsUp.updateMany({ where: { form: 'held' }, data: { form: 'digest' } });
  },
};
