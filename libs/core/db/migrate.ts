import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { PACKAGE_ROOT } from '#config';
import { ConfigError } from '#errors';
import { connect } from './connection.js';

const FOLDER = join(PACKAGE_ROOT, 'prisma/migrations');

/** The lock and the table are Prisma's own, so its tools accept a database migrated here. */
const PRISMA_LOCK = 72707369;
const HISTORY_TABLE = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

function shippedMigrations() {
  const folders = readdirSync(FOLDER, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders
    .map(({ name }) => name)
    .toSorted()
    .map((name) => {
      const sql = readFileSync(join(FOLDER, name, 'migration.sql'), 'utf8');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    });
}

export interface AppliedMigration {
  name: string;
  checksum: string;
}

export const APPLIED_MIGRATIONS =
  'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1';

/** Runs `work` in one transaction, while nobody else migrates. */
export async function changeSchema<Result>(url: string, work: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = await connect(url);
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${PRISMA_LOCK})`);
    const result = await work(client);
    await client.query('COMMIT');
    return result;
  } finally {
    await client.end();
  }
}

/** Applies the migrations that the database lacks: every shipped one, or `only` those that a backup was taken under. */
export async function applyMigrations(client: pg.Client, only?: AppliedMigration[]): Promise<void> {
  await client.query(HISTORY_TABLE);
  const { rows: applied } = await client.query<AppliedMigration>(APPLIED_MIGRATIONS);
  const shipped = shippedMigrations();
  for (const { name, checksum } of [...applied, ...(only ?? [])]) {
    const known = shipped.find((migration) => migration.name === name);
    if (!known) throw new ConfigError(`The database is newer than this program (it has ${name}). Upgrade zao-fleet.`);
    if (known.checksum !== checksum)
      throw new ConfigError(`Migration ${name} was edited after it ran. Restore its file.`);
  }
  for (const { name, sql, checksum } of shipped) {
    const isThis = (migration: AppliedMigration) => migration.name === name;
    if (applied.some(isThis) || only?.some(isThis) === false) continue;
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
}

/** Brings the database up to date, all the way or not at all. */
export function migrate(url: string): Promise<void> {
  return changeSchema(url, applyMigrations);
}
