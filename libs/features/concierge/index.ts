export { ConciergeSkill } from './concierge.skill.js';
export { CONCIERGE_PRESET } from './preset.js';
