export { DecisionsSkill } from './decisions.skill.js';
