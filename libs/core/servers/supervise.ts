import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { ConfigError } from '#errors';
import { pause } from '#time';

const START_MS = 120_000;
const PROBE_MS = 20;
const RESTART_MS = 500;

export interface RunningServer {
  url: string;
  stop(): Promise<void>;
}

export interface ServerSpec {
  name: string;
  command: string[];
  logPath: string;
  stopSignal: NodeJS.Signals;
  isReady(): Promise<boolean>;
  /** Runs before another try, when the server has exited with an error. */
  reset?(): void;
}

export async function waitUntil<Value>(
  probe: () => Promise<Value | false | undefined>,
  failure: () => string,
): Promise<Value> {
  for (const deadline = performance.now() + START_MS; performance.now() < deadline; await pause(PROBE_MS)) {
    const value = await probe();
    if (value) return value;
  }
  throw new ConfigError(failure());
}

/** Starts a server, and restarts it whenever it dies. Returns a function that stops it. */
export async function supervise(spec: ServerSpec): Promise<() => Promise<void>> {
  let child = launch(spec);
  const isAlive = () => child.pid !== undefined && child.exitCode === null && child.signalCode === null;
  const failure = () =>
    `${spec.name} did not start. The end of ${spec.logPath}:\n${readFileSync(spec.logPath, 'utf8').slice(-800)}`;
  const relaunch = () => {
    if (child.exitCode) spec.reset?.();
    child = launch(spec);
  };
  let triesLeft = spec.reset ? 1 : 0;
  await waitUntil(() => {
    if (!isAlive() && triesLeft-- > 0) relaunch();
    return isAlive() ? spec.isReady() : Promise.reject(new ConfigError(failure()));
  }, failure);

  const watch = setInterval(() => {
    if (!isAlive()) relaunch();
  }, RESTART_MS);
  return async () => {
    clearInterval(watch);
    if (isAlive() && child.kill(spec.stopSignal)) await once(child, 'exit');
  };
}

function launch({ command: [program = '', ...args], logPath }: ServerSpec): ChildProcess {
  const log = openSync(logPath, 'a', 0o600);
  // Detached, so that Ctrl-C reaches only the fleet, and the servers stay up while it finishes its work.
  const child = spawn(program, args, {
    detached: true,
    stdio: ['ignore', log, log],
    env: { PATH: process.env['PATH'] },
  });
  closeSync(log);
  return child.on('error', () => undefined);
}
