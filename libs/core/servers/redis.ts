import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { LOOPBACK } from './ports.js';
import { findSoftware, type Software } from './programs.js';
import { type RunningServer, supervise, waitUntil } from './supervise.js';

export interface RedisOptions {
  folder: string;
  port: number;
  password: string;
}

const REDIS: Software = {
  name: 'Redis',
  programs: ['redis-server'],
  conda: ['redis-server'],
  debian: ['redis-server', 'redis-tools'],
  advice: 'Redis is not installed. Run "sudo apt-get install redis-server" or "brew install valkey", or set REDIS_URL.',
  substitute: 'valkey-server',
  accepts: (version) => version >= 6,
};

/** The path of Valkey's or Redis's server. */
export const findRedis = (folder: string) => findSoftware(REDIS, folder);

const urlOf = (port: number, password: string) => `redis://:${password}@${LOOPBACK}:${port}`;

/** The server's answer, or undefined if it did not take the command. */
async function command(url: string, name: string, ...args: string[]): Promise<unknown> {
  const options = { retryStrategy: () => null, maxRetriesPerRequest: 0, commandTimeout: 2000, enableReadyCheck: false };
  const client = new Redis(url, options).on('error', () => undefined);
  const answer = await client.call(name, args).catch(() => undefined);
  client.disconnect();
  return answer;
}

/** Stops a server that outlived a killed fleet. A copied home has the same password, so the folder must match too. */
export async function stopSurvivingRedis({ folder, port, password }: RedisOptions): Promise<void> {
  const url = urlOf(port, password);
  const data = join(realpathSync(folder), 'redis');
  const isOurs = async () => Object.values(Object(await command(url, 'config', 'get', 'dir')) as object).includes(data);
  if (!(await isOurs())) return;
  await command(url, 'shutdown');
  await waitUntil(
    async () => !(await isOurs()),
    () => `The Redis of an earlier run, on port ${port}, does not stop.`,
  );
}

export async function startRedis({ folder, port, password }: RedisOptions): Promise<RunningServer> {
  const program = await findRedis(folder);
  const data = join(folder, 'redis');
  mkdirSync(data, { recursive: true, mode: 0o700 });
  // The password goes in a file, because anyone on the machine can read a command line.
  const configPath = join(folder, 'redis.conf');
  const config = [`bind ${LOOPBACK}`, `port ${port}`, `requirepass ${password}`, `dir ${JSON.stringify(data)}`];
  writeFileSync(
    configPath,
    [...config, 'appendonly yes', 'save ""', 'maxmemory-policy noeviction', 'loglevel warning', ''].join('\n'),
    { mode: 0o600 },
  );

  const url = urlOf(port, password);
  const stop = await supervise({
    name: 'Redis',
    command: [program, configPath],
    logPath: join(folder, 'redis.log'),
    stopSignal: 'SIGTERM',
    isReady: async () => (await command(url, 'ping')) === 'PONG',
    // Redis will not start on a damaged log. Deleting it is safe: all work is in Postgres, and the sweep publishes it
    // again.
    reset: () => {
      rmSync(data, { recursive: true, force: true });
      mkdirSync(data, { mode: 0o700 });
    },
  });
  return { url, stop };
}
