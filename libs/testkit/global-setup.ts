import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '#config';
import { migrate } from '#db';
import { findPostgres, findRedis, freePort, startPostgres } from '#servers';
import { databaseUrl, runSql, TEMPLATE } from './databases.js';

export const shared = globalThis as { stopTestPostgres?: () => Promise<void> };

/** One real Postgres for the whole run. Each fleet gets a copy of a migrated template. */
export default async function startTestPostgres({ durable }: { durable?: boolean } = {}): Promise<void> {
  // On a machine without the servers, all fleets share one fetched copy of each.
  const cache = join(PACKAGE_ROOT, 'node_modules/.cache/zao-fleet');
  const programs = [await findPostgres(cache), await findRedis(cache)].map((path) => dirname(path));
  process.env['PATH'] = [process.env['PATH'], ...programs].join(delimiter);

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
