export { LivenessSkill } from './liveness.skill.js';
export { Trouble, Troubles } from './troubles.js';
