export { cardsOfTurns } from './turn-cards.js';
export {
  approvalsAbout,
  auditLog,
  closedApprovalsAmong,
  countApprovalsByStatus,
  countPendingApprovals,
  countWaitingApprovals,
  findApproval,
  isSurelyUndecided,
  listApprovals,
  pendingApprovals,
  waitingApprovalIds,
  waitingApprovalsByKind,
} from './approval-queries.js';
export { approvalsOfPosts, heldPostKey, oldestHeldPosts } from './held-posts.js';
export { Approvals } from './approvals.js';
export type { Decision } from './approvals.js';
export { DECIDE_OPERATION, describeStatus, editableTextOf, isCard, labelsOf, readDecision } from './card.js';
export { defineKind } from './kind.js';
export type { Actor, ApprovalKind } from './kind.js';
export { PostApproval } from './post-approval.js';
export { ApprovalsLifecycle } from './lifecycle.js';
export { ApprovalsModule } from './approvals.module.js';
