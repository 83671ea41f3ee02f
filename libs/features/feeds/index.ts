export { FeedsSkill } from './feeds.skill.js';
export { Watch } from './watch.js';
