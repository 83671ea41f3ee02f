import pg from 'pg';
import { replacedIsSameFleet } from '#bots';
import { applyMigrations } from '#db';
import { ConfigError } from '#errors';
import { replacedHasEveryCall } from '#models';
import { tablesOf } from './tables.js';

export const HAS_REPLACED = `SELECT to_regnamespace('fleet_replaced') IS NOT NULL AS exists`;

const TABLES_AND_ENUMS = `
  SELECT 'TABLE ' || oid::regclass AS object FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
  UNION ALL SELECT 'TYPE ' || oid::regtype FROM pg_type WHERE typnamespace = 'public'::regnamespace AND typtype = 'e'`;

async function hasReplaced(client: pg.Client): Promise<boolean> {
  return (await client.query<{ exists: boolean }>(HAS_REPLACED)).rows[0]?.exists ?? false;
}

/** False for a database that this release cannot read, such as a newer one. */
async function bringUpToDate(client: pg.Client): Promise<boolean> {
  await client.query('SAVEPOINT migrating');
  try {
    await applyMigrations(client);
    return true;
  } catch (error) {
    if (!(error instanceof ConfigError || error instanceof pg.DatabaseError)) throw error;
    await client.query('ROLLBACK TO migrating');
    return false;
  }
}

/** Empties the database. Its tables move to the schema `fleet_replaced`, where the `afterRestore` hooks read them. */
export async function setDatabaseAside(client: pg.Client): Promise<void> {
  if ((await tablesOf(client)).length === 0) return;
  // After a restore that never finished, the history is still in the tables that it set aside.
  if (!(await hasReplaced(client)) && (await bringUpToDate(client))) {
    const { rows } = await client.query<{ object: string }>(TABLES_AND_ENUMS);
    const moves = rows.map(({ object }) => `ALTER ${object} SET SCHEMA fleet_replaced`);
    await client.query(['CREATE SCHEMA fleet_replaced', ...moves].join(';'));
  }
  await client.query('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
}

/** Whether the replaced database belongs to the same fleet as the backup, and is at least as recent. */
export async function replacedKnowsHistory(client: pg.Client): Promise<boolean> {
  if (!(await hasReplaced(client))) return false;
  const { rowCount } = await client.query(
    'SELECT FROM "Work_id_seq" own, fleet_replaced."Work_id_seq" later WHERE later.last_value >= own.last_value',
  );
  return rowCount === 1 && (await replacedIsSameFleet(client)) && (await replacedHasEveryCall(client));
}
