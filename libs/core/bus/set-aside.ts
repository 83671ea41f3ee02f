// Work that kept failing, and waits for the owner to replay it.
import { z } from 'zod';
import type { Tx, Work } from '#db';

const NamesJob = z.object({ job: z.string() });

function describe({ id, fence, queue, message, turnId, error, createdAt }: Work) {
  const job = NamesJob.safeParse(message).data?.job ?? null;
  return { id: Number(id), fence, queue, job, message, turnId, error, createdAt };
}

export const countSetAside = (tx: Tx): Promise<number> => tx.work.count({ where: { status: 'failed' } });

/** Newest first. */
export async function listSetAside(tx: Tx, { cursor, take }: { cursor?: number; take: number }) {
  const rows = await tx.work.findMany({
    where: { status: 'failed', id: { lt: cursor } },
    orderBy: { id: 'desc' },
    take,
  });
  return rows.map(describe);
}

export async function findSetAside(tx: Tx, by: { id: number } | { turnId: string }) {
  const row = await tx.work.findFirst({ where: { ...by, status: 'failed' } });
  return row && describe(row);
}
