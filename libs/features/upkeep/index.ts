export { UpkeepSkill } from './upkeep.skill.js';
