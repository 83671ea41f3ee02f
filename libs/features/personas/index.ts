export { PersonasSkill } from './personas.skill.js';
