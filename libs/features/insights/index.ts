export { Candidates } from './candidates.js';
export { Disputes } from './disputes.js';
export { InsightsSkill } from './insights.skill.js';
export { CONSOLIDATE, nextNight, nightOf, Runs } from './runs.js';
export { isUsedIn, staleBefore } from './scope.js';
export { INSIGHT_SETTINGS } from './settings.js';
export { SharingCard } from './sharing-card.js';
export { InsightTransfer } from './transfer.js';
export { lockLearning, Unlearning } from './unlearning.js';
