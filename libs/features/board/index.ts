export { BoardSkill } from './board.skill.js';
export { SprintsSkill } from './sprints.skill.js';
export { TASKS } from './tasks.js';
