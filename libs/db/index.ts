export { batched } from './batched.js';
export { Db } from './db.js';
export type { Tx } from './db.js';
export * from './generated/client.js';
export { firstIdAt, newId } from './id.js';
export { asJson } from './json.js';
export { APPLIED_MIGRATIONS, applyMigrations, changeSchema, migrate } from './migrate.js';
export type { AppliedMigration } from './migrate.js';
export { isDatabaseOutage } from './outage.js';
