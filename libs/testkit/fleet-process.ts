import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '#config';
import { until } from './until.js';

const MAIN = join(PACKAGE_ROOT, 'dist/bin/fleet.js');

export type Command = [string, ...string[]];

/** For a copy that is installed elsewhere, perhaps under another account. */
interface Launch {
  /** The program and its first arguments. */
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

  constructor(args: string[], env: Record<string, string | undefined>, { command, ...where }: Launch = {}) {
    const [program, ...first] = command ?? [process.execPath, MAIN];
    this.child = spawn(program, [...first, ...args], { ...where, env: { PATH: process.env['PATH'], ...env } });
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

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}
