export { PlaygroundSkill } from './playground.skill.js';
