export { DecisionsSkill } from './decisions.skill.js';
export { ToolConfirmation } from './tool-confirmation.js';
