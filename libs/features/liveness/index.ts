export { LivenessSkill } from './liveness.skill.js';
export { Storage } from './storage.js';
export type { StorageProblem } from './storage.js';
export { Trouble, Troubles } from './troubles.js';
