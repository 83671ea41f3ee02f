export { CorrectionsSkill } from './corrections.skill.js';
export { FactsSkill } from './facts.skill.js';
