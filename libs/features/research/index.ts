export { Leads } from './leads.js';
export { RESEARCH_PRESET } from './preset.js';
export { ResearchSkill } from './research.skill.js';
export { ResearchSettings } from './settings.js';
