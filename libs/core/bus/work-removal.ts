// Deleting work. A worker that holds a deleted row can no longer commit.
import type { Tx } from '#db';
import type { Lease } from './work-table.js';

/** Deletes the messages, in any queue, that have one of these values at `path`. */
export async function eraseMessagesWith(tx: Tx, path: string[], values: string[]): Promise<void> {
  await tx.$executeRaw`DELETE FROM "Work" WHERE message #>> ${path}::text[] = ANY (${values})`;
}

export function cancelEveryRun(tx: Tx, job: { name: string }): Promise<void> {
  return eraseMessagesWith(tx, ['job'], [job.name]);
}

/** Deletes the earlier work in this lease's lane, if the lease has overtaken any. */
export async function dropOvertaken(tx: Tx, { id, lane, overtaking }: Lease): Promise<void> {
  if (overtaking) await tx.work.deleteMany({ where: { lane, id: { lt: id } } });
}

/** Finished work is kept only so that its key is not used twice. This frees the keys. */
export async function pruneFinishedWork(tx: Tx, before: Date): Promise<void> {
  await tx.work.deleteMany({ where: { status: 'done', dueAt: { lt: before } } });
}
