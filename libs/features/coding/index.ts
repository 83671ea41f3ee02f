export { announcement, listed, offer, shownCommit } from './cards.js';
export { CodingSettings } from './coding-settings.js';
export { CodingSkill } from './coding.skill.js';
export { CLAWBACK, CONFLICTS, MERGE, REVIEW, RUN, WATCH } from './jobs.js';
export type { PullRequestOrder } from './jobs.js';
export { ledgerKey, Runs } from './runs.js';
export type { Run } from './runs.js';
export { WorkflowApproval } from './workflow-approval.js';
