export { PortalKeys, SESSION_MS } from './portal-keys.js';
export { SignInSkill } from './sign-in.skill.js';
