import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { migrate } from '#db';
import { freePort, startPostgres } from '#servers';
import { databaseUrl, runSql, TEMPLATE } from './databases.js';

export const shared = globalThis as { stopTestPostgres?: () => Promise<void> };

/** One real Postgres for the whole run. Each fleet gets a copy of a migrated template. */
export default async function startTestPostgres({ durable }: { durable?: boolean } = {}): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'fleet-test-postgres-'));
  const server = await startPostgres({
    folder,
    port: await freePort(),
    password: 'test',
    settings: { fsync: durable ? 'on' : 'off', max_connections: '300' },
  });
  process.env['TEST_POSTGRES_URL'] = server.url;
  shared.stopTestPostgres = () => server.stop().then(() => rmSync(folder, { recursive: true }));
  await runSql(`CREATE DATABASE ${TEMPLATE}`);
  await migrate(databaseUrl(TEMPLATE));
}
