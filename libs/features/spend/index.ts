export { SpendSkill } from './spend.skill.js';
