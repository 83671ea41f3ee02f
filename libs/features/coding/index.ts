export { CodingSkill } from './coding.skill.js';
export { CODING_PRESET } from './preset.js';
