import type { Settings } from '#config';

export { CodingSkill } from './coding.skill.js';
export { CODING_PRESET } from './preset.js';
export const diagnoseCoding = async (settings: Settings) => (await import('./diagnose.js')).diagnoseCoding(settings);
