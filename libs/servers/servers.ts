import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ConfigError, type Settings } from '#config';
import { rememberSecret } from '#secrets';
import { lockHolder, lockHome } from './home-lock.js';
import { freePort } from './ports.js';
import { startPostgres, stopSurvivingPostgres } from './postgres.js';
import { startRedis, stopSurvivingRedis } from './redis.js';
import { type RunningServer, waitUntil } from './supervise.js';

export interface Servers {
  databaseUrl: string;
  redisUrl: string;
  /** Stops what this process started. */
  stop(): Promise<void>;
}

const Endpoint = z.object({ port: z.int(), password: z.string() });
const State = z.object({
  postgres: Endpoint,
  redis: Endpoint,
  /** Written once the servers answer, for other processes on this home. */
  running: z.object({ pid: z.int(), databaseUrl: z.string().optional(), redisUrl: z.string().optional() }).optional(),
});
type State = z.infer<typeof State>;

const dataFolder = ({ home }: Settings) => join(home, 'data');
const statePath = (settings: Settings) => join(dataFolder(settings), 'servers.json');

function readState(settings: Settings): State {
  const fresh = () => ({ port: 0, password: randomBytes(24).toString('hex') });
  const path = statePath(settings);
  const state = existsSync(path)
    ? State.parse(JSON.parse(readFileSync(path, 'utf8')))
    : { postgres: fresh(), redis: fresh() };
  for (const { password } of [state.postgres, state.redis]) rememberSecret(password);
  return state;
}

function writeState(settings: Settings, state: State): void {
  const path = statePath(settings);
  writeFileSync(`${path}.new`, JSON.stringify(state), { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}

export async function isFleetRunning(settings: Settings): Promise<boolean> {
  return (await lockHolder(dataFolder(settings))) !== undefined;
}

/** Takes the home folder, and starts each server whose URL is not set. */
export async function ownServers(settings: Settings): Promise<Servers> {
  const servers = await tryToOwn(settings);
  if (!('heldBy' in servers)) return servers;
  throw new ConfigError(
    `A fleet is already running on ${settings.home}, as process ${servers.heldBy}. Stop it, or set another FLEET_HOME.`,
  );
}

/** The running fleet's servers. If none is running, they are started for this process. */
export async function attachServers(settings: Settings): Promise<Servers> {
  const { DATABASE_URL, REDIS_URL } = settings.values;
  const borrowed = (databaseUrl = '', redisUrl = '') => ({ databaseUrl, redisUrl, stop: () => Promise.resolve() });
  if (DATABASE_URL && REDIS_URL) return borrowed(DATABASE_URL, REDIS_URL);

  let servers: Servers | undefined;
  await waitUntil(
    async () => {
      const owned = await tryToOwn(settings);
      if (!('heldBy' in owned)) return Boolean((servers = owned));
      const { running } = readState(settings);
      if (running?.pid === owned.heldBy)
        servers = borrowed(DATABASE_URL ?? running.databaseUrl, REDIS_URL ?? running.redisUrl);
      return servers !== undefined;
    },
    () => `The fleet on ${settings.home} has not started its servers.`,
  );
  return servers as Servers;
}

async function tryToOwn(settings: Settings): Promise<Servers | { heldBy: number }> {
  const folder = dataFolder(settings);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  const lock = await lockHome(folder);
  if ('heldBy' in lock) return lock;

  const { postgres, redis } = readState(settings);
  await Promise.all([
    stopSurvivingPostgres({ folder, ...postgres }),
    redis.port && stopSurvivingRedis({ folder, ...redis }),
  ]);
  // The same ports where possible, so that attached replicas find the servers again.
  postgres.port = await freePort(postgres.port);
  redis.port = await freePort(redis.port);
  writeState(settings, { postgres, redis });

  const { DATABASE_URL, REDIS_URL } = settings.values;
  const external = (url: string): RunningServer => ({ url, stop: () => Promise.resolve() });
  const attempts = await Promise.allSettled([
    DATABASE_URL ? external(DATABASE_URL) : startPostgres({ folder, ...postgres }),
    REDIS_URL ? external(REDIS_URL) : startRedis({ folder, ...redis }),
  ] as Promise<RunningServer>[]);
  const started = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
  const stop = async () => {
    await Promise.all(started.map((server) => server.stop()));
    lock.release();
  };
  const failure = attempts.find((attempt) => attempt.status === 'rejected');
  if (failure) {
    await stop();
    throw failure.reason;
  }

  const [databaseUrl = '', redisUrl = ''] = started.map(({ url }) => url);
  writeState(settings, { postgres, redis, running: { pid: process.pid, databaseUrl, redisUrl } });
  return { databaseUrl, redisUrl, stop };
}
