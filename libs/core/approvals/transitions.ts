import type { ApprovalStatus } from '#db';

export type ApprovalEvent = 'approve' | 'reject' | 'edit' | 'expire' | 'succeed' | 'fail' | 'retry';

/** The status that each event leads to. An event that is not listed for a status is refused. */
export const TRANSITIONS: Record<ApprovalStatus, Partial<Record<ApprovalEvent, ApprovalStatus>>> = {
  pending: { approve: 'approved', reject: 'rejected', edit: 'pending', expire: 'expired' },
  approved: { succeed: 'done', fail: 'failed' },
  failed: { retry: 'approved', reject: 'rejected' },
  done: {},
  rejected: {},
  expired: {},
};
