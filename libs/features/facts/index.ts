export { checkFacts } from './check.js';
export type { Doubt } from './check.js';
export { CorrectionsSkill } from './corrections.skill.js';
export { RecordEvidence } from './record-evidence.js';
