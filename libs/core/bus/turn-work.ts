// The unfinished work of turns, for the code that withdraws an answer or erases a member's words.
import { asJson, type Tx } from '#db';

export interface TurnWork {
  id: number;
  fence: number;
  turnId: string;
  message: unknown;
  state: 'waiting' | 'running' | 'set aside';
}

const STATES = { ready: 'waiting', leased: 'running', failed: 'set aside' } as const;

export async function unfinishedTurnWork(tx: Tx): Promise<TurnWork[]> {
  const rows = await tx.work.findMany({ where: { turnId: { not: null }, status: { not: 'done' } } });
  return rows.flatMap(({ id, fence, turnId, message, status }) =>
    turnId && status !== 'done' ? { id: Number(id), fence, turnId, message, state: STATES[status] } : [],
  );
}

/** The ids of the turns that have work waiting or running. */
export async function turnsUnderWay(tx: Tx): Promise<Set<string>> {
  const rows = await tx.work.findMany({
    where: { turnId: { not: null }, status: { in: ['ready', 'leased'] } },
    select: { turnId: true },
  });
  return new Set(rows.flatMap(({ turnId }) => turnId ?? []));
}

/** Does nothing if a worker has claimed the work since it was read. */
export async function replaceMessage(
  tx: Tx,
  { id, fence }: Pick<TurnWork, 'id' | 'fence'>,
  message: unknown,
): Promise<void> {
  await tx.work.updateMany({ where: { id, fence }, data: { message: asJson(message) } });
}

/** The turn's unfinished messages, oldest first. No worker can commit one of them until `tx` ends. */
export async function lockTurnMessages(tx: Tx, turnId: string): Promise<unknown[]> {
  const rows = await tx.$queryRaw<{ message: unknown }[]>`
    SELECT message FROM "Work" WHERE "turnId" = ${turnId}::uuid AND status <> 'done' ORDER BY id FOR UPDATE`;
  return rows.map(({ message }) => message);
}

/** Deletes the turn's unfinished work and returns its messages. The next sweep publishes what waited behind it. */
export async function cancelTurnWork(tx: Tx, turnId: string): Promise<unknown[]> {
  const rows = await tx.$queryRaw<{ lane: string | null; message: unknown }[]>`
    WITH cancelled AS (DELETE FROM "Work" WHERE "turnId" = ${turnId}::uuid AND status <> 'done' RETURNING id, lane, message)
    SELECT lane, message FROM cancelled ORDER BY id`;
  await tx.$executeRaw`
    UPDATE "Work" SET "leaseUntil" = "dueAt" WHERE id IN (
      SELECT id FROM "Work" WHERE lane = ANY (${rows.flatMap(({ lane }) => lane ?? [])}::text[]) AND status = 'ready'
      FOR UPDATE SKIP LOCKED)`;
  return rows.map(({ message }) => message);
}
