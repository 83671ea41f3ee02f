export { checkFacts } from './check.js';
export type { Doubt } from './check.js';
export { CorrectionsSkill } from './corrections.skill.js';
export { RecordEvidence } from './record-evidence.js';
export { valuesInProse } from './values/read-values.js';
