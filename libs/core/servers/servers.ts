import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Settings, writePrivateFile } from '#config';
import { ConfigError } from '#errors';
import { rememberSecret } from '#secrets';
import { folderId } from './folders.js';
import { isHeldByFleet, lockHome } from './home-lock.js';
import { freePort } from './ports.js';
import { startPostgres, stopSurvivingPostgres } from './postgres.js';
import { startRedis, stopSurvivingRedis } from './redis.js';
import { type RunningServer, waitUntil } from './supervise.js';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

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
  /** The folder that the ports were chosen for. */
  folderId: z.string().optional(),
  /** Written once the servers answer, for other processes on this home. */
  running: z.object({ pid: z.int(), databaseUrl: z.string().optional(), redisUrl: z.string().optional() }).optional(),
});
type State = z.infer<typeof State>;

const dataFolder = ({ home }: Settings) => join(home, 'data');
const statePath = (settings: Settings) => join(dataFolder(settings), 'servers.json');

function readState(settings: Settings): State {
  const path = statePath(settings);
  if (!existsSync(path) && !existsSync(join(dataFolder(settings), 'postgres'))) {
    const fresh = () => ({ port: 0, password: randomBytes(24).toString('hex') });
    return { postgres: fresh(), redis: fresh() };
  }
  try {
    return State.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    throw new ConfigError(
      `${path}, which holds the database's password, is missing or damaged. Put it back, or restore a backup to a new home.`,
    );
  }
}

function writeState(settings: Settings, state: State): void {
  writePrivateFile(statePath(settings), JSON.stringify(state));
}

/** Locks the home folder, and starts each server whose URL is not set. */
export function ownServers(settings: Settings): Promise<Servers> {
  return obtain(settings, { alone: true });
}

/** The running fleet's servers. If none is running, they are started for this process. */
export function attachServers(settings: Settings): Promise<Servers> {
  return obtain(settings, {});
}

/** Whether a command can reach the servers without starting them. */
export async function areServersUp(settings: Settings): Promise<boolean> {
  const { DATABASE_URL, REDIS_URL } = settings.values;
  return Boolean(DATABASE_URL && REDIS_URL) || isHeldByFleet(dataFolder(settings));
}

/** Runs a command's work with the servers. Any that it had to start are stopped afterwards, even on an interrupt. */
export async function withServers<Result>(
  settings: Settings,
  work: (servers: Servers) => Promise<Result>,
  { alone = false } = {},
): Promise<Result> {
  const starting = obtain(settings, { alone, brief: true });
  const stop = () => starting.then((servers) => servers.stop());
  const interrupt = (signal: NodeJS.Signals) => void stop().finally(() => process.kill(process.pid, signal));
  for (const signal of STOP_SIGNALS) process.once(signal, interrupt);
  try {
    return await work(await starting).finally(stop);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

async function obtain(settings: Settings, { alone = false, brief = false }): Promise<Servers> {
  const { DATABASE_URL, REDIS_URL } = settings.values;
  const borrowed = (databaseUrl = '', redisUrl = '') => ({ databaseUrl, redisUrl, stop: () => Promise.resolve() });
  if (DATABASE_URL && REDIS_URL && !alone) return borrowed(DATABASE_URL, REDIS_URL);

  const folder = dataFolder(settings);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  return waitUntil(
    async () => {
      const lock = await lockHome(folder, brief);
      if ('release' in lock) return start(settings, lock);
      if (lock.brief) return undefined;
      if (alone)
        throw new ConfigError(
          `A fleet is already running on ${settings.home}, as process ${lock.pid}. Stop it, or set another FLEET_HOME.`,
        );
      const { running } = readState(settings);
      return running?.pid === lock.pid && borrowed(DATABASE_URL ?? running.databaseUrl, REDIS_URL ?? running.redisUrl);
    },
    () => `Another fleet command still holds ${settings.home}. Try again when it has ended.`,
  );
}

async function start(settings: Settings, lock: { release(): void }): Promise<Servers> {
  const folder = dataFolder(settings);
  const { postgres, redis, folderId: formerId } = readState(settings);
  for (const { password } of [postgres, redis]) rememberSecret(password);
  await Promise.all([
    stopSurvivingPostgres({ folder, ...postgres }),
    redis.port && stopSurvivingRedis({ folder, ...redis }),
  ]);
  // Reuse the ports, so that attached replicas find the servers again. A copied home picks new ones.
  const state = { postgres, redis, folderId: folderId(folder) };
  const isCopy = formerId !== undefined && formerId !== state.folderId;
  for (const server of [postgres, redis]) server.port = await freePort(isCopy ? undefined : server.port);
  writeState(settings, state);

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
  writeState(settings, { ...state, running: { pid: process.pid, databaseUrl, redisUrl } });
  return { databaseUrl, redisUrl, stop };
}
