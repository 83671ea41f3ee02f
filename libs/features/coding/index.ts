export { announcement, listed, offer, offerAnyway, shownCommit } from './cards.js';
export { CodingSettings } from './coding-settings.js';
export type { SandboxLimits } from './coding-settings.js';
export { CodingSkill } from './coding.skill.js';
export {
  CLAWBACK,
  CONFLICTS,
  laneFor,
  MERGE,
  MERGE_LATER,
  PullRequestOrder,
  REVIEW,
  REVIEW_SENT,
  RUN,
  WATCH,
} from './jobs.js';
export { ledgerKey, CodingRuns } from './coding-runs.js';
export type { Run } from './coding-runs.js';
export { WorkflowApproval } from './workflow-approval.js';
