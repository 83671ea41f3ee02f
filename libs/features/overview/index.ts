export { OverviewSkill } from './overview.skill.js';
