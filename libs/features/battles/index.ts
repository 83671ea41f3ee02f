export { BattlesSkill } from './battles.skill.js';
