export { EvalsSkill } from './evals.skill.js';
export { formatReport } from './report.js';
export { EvalRunner } from './runner.js';
export type { Selection } from './runner.js';
