import type { Lifecycle, Tx } from '#db';

/** Deletes the jobs whose payload names one of these ids. One that is running can no longer commit. */
export async function eraseJobsAbout(tx: Tx, ids: string[]): Promise<void> {
  await tx.$executeRaw`DELETE FROM "Work" WHERE jsonb_path_query_array(message, '$.payload.*') ?| ${ids}::text[]`;
}

export const WORK_LIFECYCLE: Lifecycle = {
  async eraseTurns(tx, { ids, running }) {
    await tx.work.deleteMany({ where: { turnId: { in: ids.filter((id) => id !== running) } } });
  },

  async expire(tx, cutoff) {
    await tx.work.deleteMany({ where: { status: 'failed', createdAt: { lt: cutoff }, dueAt: { lt: cutoff } } });
  },

  /** The old fleet ran on after the backup, so whatever was under way or has fallen due since may have happened. */
  async afterRestore(tx, { reason }) {
    await tx.work.deleteMany({ where: { queue: 'lock' } });
    await tx.work.updateMany({
      where: { queue: 'send', status: { in: ['ready', 'leased'] } },
      data: { status: 'done', message: {}, lane: null },
    });
    await tx.$executeRaw`
      UPDATE "Work" SET message = message || '{"missed": true}'
      WHERE key LIKE 'every:%' AND (status = 'leased' OR "dueAt" <= now())`;
    // The approvals' own jobs may run: one finds its approval failed, and the other only closes an expired card.
    return tx.$executeRaw`
      UPDATE "Work" SET status = 'failed', error = ${reason}
      WHERE (status = 'leased' OR status = 'ready' AND (queue NOT LIKE 'jobs.%' OR "dueAt" <= now()))
        AND coalesce(key, '') NOT LIKE 'every:%' AND coalesce(message ->> 'job', '') NOT LIKE 'approvals.%'`;
  },
};
