export { DeliveryAlerts, editFailure } from './alerts.js';
export { DeliveriesSkill } from './deliveries.skill.js';
