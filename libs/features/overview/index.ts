export { OverviewSkill } from './overview.skill.js';
export { Tiles } from './tiles.js';
