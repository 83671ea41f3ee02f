export { DeliveriesSkill } from './deliveries.skill.js';
