export { BattlesSkill } from './battles/battles.skill.js';
export { MagnetsSkill } from './magnets/magnets.skill.js';
export { ZAO_PRESET } from './preset.js';
