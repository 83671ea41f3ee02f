export { LivenessSkill } from './liveness.skill.js';
