import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { ConfigError, describeError } from '#errors';
import { folderId } from './folders.js';
import { LOOPBACK } from './ports.js';
import { findPostgres } from './postgres-program.js';
import { run } from './programs.js';
import { type RunningServer, supervise, waitUntil } from './supervise.js';

/** Postgres refuses to run as root. In a user namespace, root appears as an ordinary user who owns root's files. */
const AS_ORDINARY_USER = process.getuid?.() === 0 ? ['unshare', '--user', '--map-user=65534', '--map-group=65534'] : [];

const SETTINGS = {
  listen_addresses: LOOPBACK,
  unix_socket_directories: '',
  shared_buffers: '64MB',
  random_page_cost: '1.1',
  jit: 'off',
  max_logical_replication_workers: '0',
  log_checkpoints: 'off',
  // Do not log failed statements, which may contain members' text.
  log_min_error_statement: 'panic',
};

export interface PostgresOptions {
  folder: string;
  port: number;
  password: string;
  settings?: Record<string, string>;
}

/** Postgres's codes for starting or stopping, and for too many connections. */
const BUSY_CODES = new Set(['57P03', '53300']);

const urlOf = (port: number, password: string) => `postgres://fleet:${password}@${LOOPBACK}:${port}/postgres`;

async function probe(url: string): Promise<'ready' | 'busy' | 'absent'> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 }).on('error', () => undefined);
  try {
    await client.connect();
    await client.end();
    return 'ready';
  } catch (error) {
    return BUSY_CODES.has((error as { code?: string }).code ?? '') ? 'busy' : 'absent';
  }
}

/**
 * A copied home has the original's port, password and process id, so only the data folder shows whose server this is.
 */
async function servesAnotherFolder(url: string, data: string): Promise<boolean> {
  const client = new pg.Client({ connectionString: url }).on('error', () => undefined);
  await client.connect();
  const { rows } = await client.query<{ data_directory: string }>('SHOW data_directory').finally(() => client.end());
  // If that path is gone, the home was moved while its server ran.
  const served = folderId(rows[0]?.data_directory ?? '');
  return served !== undefined && served !== folderId(data);
}

/** Stops a server that outlived a killed fleet. */
export async function stopSurvivingPostgres({ folder, port, password }: PostgresOptions): Promise<void> {
  const pidPath = join(folder, 'postgres/postmaster.pid');
  if (!existsSync(pidPath)) return;
  const url = urlOf(port, password);
  const stuck = () => `The Postgres of an earlier run is still busy. Its process id is in ${pidPath}.`;
  await waitUntil(async () => (await probe(url)) !== 'busy', stuck);
  if ((await probe(url)) === 'ready' && !(await servesAnotherFolder(url, dirname(pidPath)))) {
    process.kill(Number.parseInt(readFileSync(pidPath, 'utf8'), 10), 'SIGINT');
    await waitUntil(() => Promise.resolve(!existsSync(pidPath)), stuck);
  }
  // Remove the stale file, or Postgres may mistake an unrelated process with that id for a running server.
  rmSync(pidPath, { force: true });
}

export async function startPostgres({ folder, port, password, settings }: PostgresOptions): Promise<RunningServer> {
  const program = await findPostgres(folder);
  const data = join(folder, 'postgres');
  if (!existsSync(data)) await createCluster(join(dirname(program), 'initdb'), data, password);

  const url = urlOf(port, password);
  const flags = Object.entries({ ...SETTINGS, ...settings, port }).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
  const stop = await supervise({
    name: 'Postgres',
    command: [...AS_ORDINARY_USER, program, '-D', data, ...flags],
    logPath: join(folder, 'postgres.log'),
    stopSignal: 'SIGINT',
    isReady: async () => (await probe(url)) === 'ready',
  });
  return { url, stop };
}

/** Built in a temporary folder and then renamed, so that an interrupted first start leaves no half-made cluster. */
async function createCluster(initdb: string, data: string, password: string): Promise<void> {
  for (const name of readdirSync(dirname(data)).filter((entry) => /^postgres\.\d+/.test(entry)))
    rmSync(join(dirname(data), name), { recursive: true, force: true, maxRetries: 10 });
  const draft = `${data}.${process.pid}`;
  const passwordPath = `${draft}.password`;
  writeFileSync(passwordPath, password, { mode: 0o600 });
  const [program, ...args] = [...AS_ORDINARY_USER, initdb];
  const locale = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
  try {
    const options = [
      '-D',
      draft,
      '-U',
      'fleet',
      '-A',
      'scram-sha-256',
      '--pwfile',
      passwordPath,
      '-E',
      'UTF8',
      `--locale=${locale}`,
    ];
    await run(program, [...args, ...options], { cwd: dirname(data), env: { PATH: process.env['PATH'] } });
    renameSync(draft, data);
  } catch (error) {
    const advice =
      AS_ORDINARY_USER.length > 0
        ? 'As root it needs user namespaces: run as an ordinary user, or set'
        : 'Mend that, or set';
    throw new ConfigError(`Postgres could not create its folder: ${describeError(error)}\n${advice} DATABASE_URL.`);
  } finally {
    rmSync(passwordPath, { force: true });
    rmSync(draft, { recursive: true, force: true });
  }
}
