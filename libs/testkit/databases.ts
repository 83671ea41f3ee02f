import { randomBytes } from 'node:crypto';
import pg from 'pg';

export const TEMPLATE = 'migrated';

export function databaseUrl(name: string): string {
  const server = process.env['TEST_POSTGRES_URL'];
  if (!server) throw new Error('The test Postgres is not running. Use "npm test", or an embedded fleet.');
  return new URL(name, server).href;
}

export async function runSql(sql: string): Promise<void> {
  const client = new pg.Client(databaseUrl('postgres'));
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

export async function createDatabase(): Promise<string> {
  const name = `fleet_${randomBytes(6).toString('hex')}`;
  await runSql(`CREATE DATABASE ${name} TEMPLATE ${TEMPLATE}`);
  return databaseUrl(name);
}
