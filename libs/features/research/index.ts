export { ResearchSkill } from './research.skill.js';
export { RESEARCH_BOT } from './settings.js';
export { UpdateProposals } from './update-proposals.js';
