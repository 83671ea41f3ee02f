// What other folders may ask about stored approvals.
import type { Approval, ApprovalStatus, Tx } from '#db';
import type { ApprovalKind } from './kind.js';

/** A failed action waits too, to be retried or given up. */
export const WAITS_FOR_DECISION = { in: ['pending', 'failed'] satisfies ApprovalStatus[] };

const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id);

export function findApproval(tx: Tx, by: { id: string } | { key: string }): Promise<Approval | null> {
  return tx.approval.findUnique({ where: by });
}

/** Newest first. */
export function listApprovals(
  tx: Tx,
  { status, kind, cursor, take }: { status?: ApprovalStatus; kind?: string; cursor?: string; take: number },
): Promise<Approval[]> {
  return tx.approval.findMany({ where: { status, kind, id: { lt: cursor } }, orderBy: { id: 'desc' }, take });
}

/** Decisions and their results, newest first. */
export async function auditLog(
  tx: Tx,
  { approvalId, cursor, take }: { approvalId?: string; cursor?: number; take: number },
) {
  const rows = await tx.approvalEvent.findMany({
    where: { approvalId, id: { lt: cursor } },
    include: { approval: { select: { title: true } } },
    orderBy: { id: 'desc' },
    take,
  });
  return rows.map(({ approval, ...entry }) => ({ ...entry, ...approval }));
}

export async function pendingApprovals<Payload>(tx: Tx, kind: ApprovalKind<Payload>, bot?: string) {
  const rows = await tx.approval.findMany({
    where: { kind: kind.name, bot, status: 'pending' },
    select: { id: true, payload: true },
  });
  return rows.map(({ id, payload }) => ({ id, payload: kind.payload.parse(payload) }));
}

export async function waitingApprovalIds(tx: Tx, kind: { name: string }): Promise<string[]> {
  return idsOf(
    await tx.approval.findMany({ where: { kind: kind.name, status: WAITS_FOR_DECISION }, select: { id: true } }),
  );
}

export async function closedApprovalsAmong(tx: Tx, ids: string[]): Promise<string[]> {
  const status = { in: ['done', 'rejected', 'expired'] satisfies ApprovalStatus[] };
  return idsOf(await tx.approval.findMany({ where: { id: { in: ids }, status }, select: { id: true } }));
}

/** Whether the approval is pending, has a deadline that is still ahead, and was not put in doubt by a restore. */
export async function isSurelyUndecided(tx: Tx, id: string, now: Date): Promise<boolean> {
  const where = { id, status: 'pending', mayBeDecided: false, expiresAt: { gt: now } } as const;
  return (await tx.approval.count({ where })) > 0;
}

/** The approvals of a kind, or of a family of kinds, whose payload has one of `ids` in a field of that name at any depth. */
export function approvalsAbout(
  tx: Tx,
  { kindPrefix, field, ids }: { kindPrefix: string; field: string; ids: string[] },
): Promise<Pick<Approval, 'id' | 'status' | 'payload'>[]> {
  return tx.$queryRaw`
    SELECT id, status::text, payload FROM "Approval"
    WHERE starts_with(kind, ${kindPrefix}) AND jsonb_path_query_array(payload, ${`$.**.${field}`}::jsonpath) ?| ${ids}::text[]`;
}

export async function countApprovalsByStatus(tx: Tx): Promise<{ status: ApprovalStatus; count: number }[]> {
  const groups = await tx.approval.groupBy({ by: ['status'], _count: true });
  return groups.map(({ status, _count: count }) => ({ status, count }));
}

export const countPendingApprovals = (tx: Tx): Promise<number> => tx.approval.count({ where: { status: 'pending' } });

export const countWaitingApprovals = (tx: Tx): Promise<number> =>
  tx.approval.count({ where: { status: WAITS_FOR_DECISION } });

/** How many approvals wait for a decision, for each bot and kind. */
export async function waitingApprovalsByKind(tx: Tx) {
  const groups = await tx.approval.groupBy({
    by: ['bot', 'kind', 'status'],
    where: { status: WAITS_FOR_DECISION },
    orderBy: [{ bot: 'asc' }, { kind: 'asc' }, { status: 'asc' }],
    _count: true,
  });
  return groups.map(({ bot, kind, status, _count: count }) => ({ bot, kind, failed: status === 'failed', count }));
}
