export { RESEARCH_PRESET } from './preset.js';
export { ResearchSkill } from './research.skill.js';
export { ResearchSettings } from './settings.js';
export { UpdateProposals } from './update-proposals.js';
