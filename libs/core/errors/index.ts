export { ConfigError, describeError, neverConnected, Outage, Refusal } from './errors.js';
export type { RefusalCode } from './errors.js';
