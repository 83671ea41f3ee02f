export { MagnetsSkill } from './magnets.skill.js';
