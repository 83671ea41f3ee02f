import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '#config';
import { until } from './until.js';

const MAIN = join(PACKAGE_ROOT, 'dist/bin/fleet.js');
const PROCESS_CLOCK = new URL('process-clock.js', import.meta.url).href;

export type Command = [string, ...string[]];

interface Launch {
  /** How far ahead of real time the process's clock starts. Without it, the clock cannot be moved. */
  clockOffsetMs?: number;
  /** The program and its first arguments, for a copy that is installed elsewhere. */
  command?: Command;
  cwd?: string;
  uid?: number;
  gid?: number;
}

/** The built `fleet` command, with no environment but the one given. */
export class FleetProcess {
  stdout = '';
  stderr = '';
  readonly child: ChildProcessWithoutNullStreams;
  readonly exited: Promise<number | null>;

  constructor(
    args: string[],
    env: Record<string, string | undefined>,
    { command, clockOffsetMs, ...where }: Launch = {},
  ) {
    const clock = clockOffsetMs === undefined ? [] : ['--import', `${PROCESS_CLOCK}?offsetMs=${clockOffsetMs}`];
    const [program, ...first] = command ?? [process.execPath, ...clock, MAIN];
    this.child = spawn(program, [...first, ...args], {
      ...where,
      env: { PATH: process.env['PATH'], ...env },
      stdio: ['pipe', 'pipe', 'pipe', clock.length > 0 ? 'ipc' : 'ignore'],
    }) as ChildProcessWithoutNullStreams;
    this.child.stdout.setEncoding('utf8').on('data', (chunk: string) => (this.stdout += chunk));
    this.child.stderr.setEncoding('utf8').on('data', (chunk: string) => (this.stderr += chunk));
    this.exited = once(this.child, 'close').then(([code]) => code as number | null);
  }

  get isRunning(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  async ready(timeoutMs = 60_000): Promise<this> {
    await until(() => this.stdout.includes('Ready:') || !this.isRunning, 'the fleet to start', timeoutMs);
    if (this.isRunning) return this;
    await this.exited;
    throw new Error(`The fleet exited:\n${this.stderr}`);
  }

  async setClockOffset(ms: number): Promise<void> {
    if (!this.child.connected) return;
    // Sending fails only if the process has just ended.
    this.child.send(ms, () => undefined);
    await Promise.race([once(this.child, 'message'), this.exited]);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}
