import type { Tx } from '#db';
import type { Queue } from './outcome.js';

/** The queue's waiting and running messages that contain `part`, which may be nested. */
export async function waitingMessages<Message>(tx: Tx, queue: Queue<Message>, part: object): Promise<Message[]> {
  const rows = await tx.$queryRaw<{ message: unknown }[]>`
    SELECT message FROM "Work"
    WHERE queue = ${queue.name} AND status IN ('ready', 'leased') AND message @> ${JSON.stringify(part)}::jsonb`;
  return rows.map(({ message }) => queue.schema.parse(message));
}

/** Whether some replica is running `Bus.exclusively` with this key. */
export async function isLockHeld(tx: Tx, key: string): Promise<boolean> {
  return (await tx.work.count({ where: { key, status: 'leased', leaseUntil: { gt: new Date() } } })) > 0;
}

/** Throws if Postgres cannot store work, as when its disk is full. */
export async function checkWorkIsWritable(tx: Tx): Promise<void> {
  const row = { queue: 'probe', key: 'storage-probe', status: 'done', message: {}, leaseUntil: new Date() } as const;
  await tx.work.upsert({ where: { key: row.key }, create: row, update: row });
}

/** The jobs that an outage has been delaying since before `since`, each with one of its errors. */
export function jobsDelayedSince(tx: Tx, since: Date): Promise<{ job: string; error: string }[]> {
  return tx.$queryRaw`
    SELECT message ->> 'job' AS job, max(error) AS error FROM "Work"
    WHERE status IN ('ready', 'leased') AND queue LIKE 'jobs.%' AND error IS NOT NULL
      AND "delayedAt" < ${since}
    GROUP BY 1`;
}
