export { checkFacts } from './check.js';
export type { Doubt } from './check.js';
