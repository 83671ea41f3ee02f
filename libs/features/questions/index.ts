export { QuestionsSkill } from './questions.skill.js';
