import type { Lifecycle, Tx } from '#db';

/** Deletes the jobs whose payload names one of these ids. A job that is running can then no longer commit. */
export async function eraseJobsAbout(tx: Tx, ids: string[]): Promise<void> {
  await tx.$executeRaw`DELETE FROM "Work" WHERE jsonb_path_query_array(message, '$.payload.*') ?| ${ids}::text[]`;
}

export const WORK_LIFECYCLE: Lifecycle = {
  selfFilled: { Work: 'false' },

  async eraseTurns(tx, { ids, running }) {
    await tx.work.deleteMany({ where: { turnId: { in: ids.filter((id) => id !== running) } } });
  },

  async expire(tx, cutoff) {
    await tx.work.deleteMany({ where: { status: 'failed', createdAt: { lt: cutoff }, dueAt: { lt: cutoff } } });
  },

  /** The old fleet kept running after the backup, and may have done any work that was running or is now due. Do not repeat it. */
  async afterRestore(tx, { reason }) {
    await tx.work.deleteMany({ where: { queue: 'lock' } });
    await tx.work.updateMany({
      where: { queue: 'send', status: { in: ['ready', 'leased'] } },
      data: { status: 'done', message: {}, lane: null },
    });
    await tx.$executeRaw`
      UPDATE "Work" SET message = message || '{"missed": true}'
      WHERE key LIKE 'every:%' AND (status = 'leased' OR "dueAt" <= now())`;
    // Approval jobs are safe to run: an action finds that its approval has failed, and an expiry only closes a card.
    return tx.$executeRaw`
      UPDATE "Work" SET status = 'failed', error = ${reason}
      WHERE (status = 'leased' OR status = 'ready' AND (queue NOT LIKE 'jobs.%' OR "dueAt" <= now()))
        AND coalesce(key, '') NOT LIKE 'every:%' AND coalesce(message ->> 'job', '') NOT LIKE 'approvals.%'`;
  },
};
