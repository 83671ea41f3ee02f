export { becomeOwnerOf } from './folders.js';
export { areServersUp, attachServers, ownServers, STOP_SIGNALS, withServers } from './servers.js';
export type { Servers } from './servers.js';
export { freePort } from './ports.js';
export { startPostgres } from './postgres.js';
export { findPostgres } from './postgres-program.js';
export { findRedis, startRedis } from './redis.js';
export type { RunningServer } from './supervise.js';
