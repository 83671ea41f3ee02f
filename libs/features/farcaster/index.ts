export { Announcements, castNotice } from './announcements.js';
export { Casts } from './casts.js';
export { FarcasterSkill } from './farcaster.skill.js';
export { FARCASTER_PRESET } from './preset.js';
