import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { LOOPBACK } from './ports.js';
import { findRedis } from './redis-binary.js';
import { type RunningServer, supervise, waitUntil } from './supervise.js';

export interface RedisOptions {
  folder: string;
  port: number;
  password: string;
}

const urlOf = (port: number, password: string) => `redis://:${password}@${LOOPBACK}:${port}`;

/** Whether the server took the command. */
async function command(url: string, name: 'ping' | 'shutdown'): Promise<boolean> {
  const options = { retryStrategy: () => null, maxRetriesPerRequest: 0, commandTimeout: 2000, enableReadyCheck: false };
  const client = new Redis(url, options).on('error', () => undefined);
  const answered = await client.call(name).then(
    () => true,
    () => false,
  );
  client.disconnect();
  return answered;
}

/** Stops a server that outlived a killed fleet. The password proves that it is ours. */
export async function stopSurvivingRedis({ port, password }: RedisOptions): Promise<void> {
  const url = urlOf(port, password);
  await command(url, 'shutdown');
  await waitUntil(
    async () => !(await command(url, 'ping')),
    () => `The Redis of an earlier run, on port ${port}, does not stop.`,
  );
}

export async function startRedis({ folder, port, password }: RedisOptions): Promise<RunningServer> {
  const { path, env } = await findRedis(join(folder, 'redis-program'));
  const data = join(folder, 'redis');
  mkdirSync(data, { recursive: true, mode: 0o700 });
  // In a file, because anyone on the machine can read a command line.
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
    command: [path, configPath],
    env,
    logPath: join(folder, 'redis.log'),
    stopSignal: 'SIGTERM',
    isReady: () => command(url, 'ping'),
  });
  return { url, stop };
}
