export { AccessSkill } from './access.skill.js';
