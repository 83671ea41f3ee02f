export { FeedsSkill } from './feeds.skill.js';
export { FEEDS_PRESET } from './preset.js';
