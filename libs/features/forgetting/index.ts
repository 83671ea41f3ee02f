export { ForgettingSkill } from './forgetting.skill.js';
