export { TracesSkill } from './traces.skill.js';
