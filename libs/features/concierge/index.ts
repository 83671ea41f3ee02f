export { ConciergeSkill } from './concierge.skill.js';
