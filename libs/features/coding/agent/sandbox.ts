import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { addAbortListener } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describeError, Refusal } from '#errors';
import type { SandboxLimits } from '../coding-settings.js';
import { ResourceLimits } from './limits.js';

const OUTPUT_KEPT = 4000;
const PROXY = { socket: '/run/proxy.sock', port: 8642 };

/** The time limit for the fleet's own short commands. */
export const CHORE_SECONDS = 300;
export const timedOut = (seconds: number) => `It timed out after ${seconds} s.`;

const WORKSPACE = '/workspace';
/** The address at which a program in the sandbox reaches its proxy. */
export const PROXY_URL = `http://127.0.0.1:${PROXY.port}`;

/** Programs and libraries. Most of /etc is left out, as it holds the machine's own secrets. */
const SYSTEM = [
  ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64'],
  ['alternatives', 'ld.so.cache', 'hosts', 'nsswitch.conf', 'passwd', 'group'].map((name) => `/etc/${name}`),
  ['ssl/certs', 'pki/tls/certs', 'pki/ca-trust', 'ca-certificates'].map((name) => `/etc/${name}`),
].flat();

/** The fleet's own Node, which may be installed under a home folder: only the binary and its global packages. */
const NODE = [
  ['--ro-bind', process.execPath, '/opt/node/bin/node'],
  ['--ro-bind-try', join(process.execPath, '../../lib/node_modules'), '/opt/node/lib/node_modules'],
  ['--symlink', '../lib/node_modules/npm/bin/npm-cli.js', '/opt/node/bin/npm'],
  ['--symlink', '../lib/node_modules/npm/bin/npx-cli.js', '/opt/node/bin/npx'],
];

const ENV = {
  PATH: '/opt/node/bin:/usr/local/bin:/usr/bin:/bin',
  HOME: '/home/agent',
  SHELL: '/bin/bash',
  LANG: 'C.UTF-8',
  CI: '1',
};

/**
 * Lowers the priority of the agent's commands, so that chat stays quick. With autogroups, the kernel shares the
 * processor equally among sessions, and `nice` applies only within one. Each command starts a new session at normal
 * priority, so this loop lowers every session that it finds. It skips the first, which is the agent itself: that mostly
 * waits, and must not starve on a busy machine.
 */
const LOWER_PRIORITY = `
  read -r first _ </proc/self/autogroup
  while sleep 1; do
    for group in /proc/[0-9]*/autogroup; do
      read -r name _ niceness <$group && [ $name != $first ] && [ $niceness != 19 ] && echo 19 >$group
    done
  done`;

const FORWARD_TO_PROXY = `
  socat TCP-LISTEN:${PROXY.port},bind=127.0.0.1,fork UNIX-CONNECT:${PROXY.socket} >/dev/null 2>&1 &
  until grep -qi ':${PROXY.port.toString(16)} ' /proc/net/tcp; do sleep 0.01; done`;

/** Bubblewrap's errors when AppArmor lets it create a user namespace but gives it no rights there. */
const DENIED_BY_APPARMOR = /setting up uid map: Permission denied|loopback: Failed RTM_NEW\w+: Operation not permitted/;
const APPARMOR_FIX = `AppArmor is the usual cause, as on Ubuntu 24.04. Allow bubblewrap with:
echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`;
const GENERAL_FIX = 'It needs Linux with bubblewrap and socat installed, and user namespaces allowed.';

export interface SandboxExit {
  passed: boolean;
  /** The end of its output. */
  output: string;
  /** The limit on memory, processes or disk that it exceeded. */
  excess?: string;
}

interface Launch {
  signal: AbortSignal;
  env?: Record<string, string | undefined>;
  /** A Unix socket that is reachable inside at PROXY_URL. The sandbox has no other network access. */
  proxySocket?: string;
  /** Extra files to mount read-only: a map from the path in the sandbox to the path on the host. */
  files?: Record<string, string>;
}

/** Killing bubblewrap alone while it starts would leave its child running. */
function killGroup({ pid }: ChildProcessWithoutNullStreams): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // The process has already ended.
  }
}

/**
 * Runs programs under bubblewrap, with no network, no environment and no view of other processes. They see only the
 * system's files, read-only, and the run's own. They are killed when the fleet stops.
 */
export class Sandbox {
  private readonly limits: ResourceLimits;

  constructor(
    private readonly folders: { workspace: string; home: string; tmp: string },
    private readonly fleetHome: string,
    limits: SandboxLimits,
  ) {
    this.limits = new ResourceLimits(limits, [folders.workspace, folders.home, folders.tmp]);
  }

  /** Starts a trial sandbox. If that fails, throws a Refusal that says what to install. */
  async check(signal: AbortSignal): Promise<void> {
    const { passed, output, excess } = await this.run('socat -V >/dev/null', { signal, seconds: CHORE_SECONDS });
    if (passed) return;
    const reason =
      excess ?? (DENIED_BY_APPARMOR.test(output) ? `(${output}) ${APPARMOR_FIX}` : `${GENERAL_FIX} (${output})`);
    throw new Refusal(`The sandbox is unavailable, so the agent cannot run. ${reason}`, 'unavailable');
  }

  /** Starts a program, and kills it and its children if they exceed a limit. */
  spawn(command: string[], launch: Launch): { child: ChildProcessWithoutNullStreams; ended: Promise<SandboxExit> } {
    // Detached, it has no terminal to write to, and a process group of its own.
    const child = spawn('bwrap', ['--info-fd', '3', ...this.argumentsFor(command, launch)], {
      env: { PATH: process.env['PATH'] },
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    return { child, ended: this.supervise(child, launch.signal) };
  }

  /** Runs a shell command with a time limit, and keeps the end of its output. */
  async run(command: string, launch: Launch & { seconds: number }): Promise<SandboxExit> {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), launch.seconds * 1000);
    const signal = AbortSignal.any([launch.signal, late.signal]);
    const { child, ended } = this.spawn(['setsid', 'bash', '-c', command], { ...launch, signal });
    child.on('close', () => clearTimeout(timer)).stdin.end();
    const [{ output }, { passed, excess }] = await Promise.all([finished(child, child.stdout), ended]);
    launch.signal.throwIfAborted();
    const cut = late.signal.aborted ? timedOut(launch.seconds) : excess;
    return { passed, excess, output: cut ? `${output}\n${cut}` : output };
  }

  private async supervise(child: ChildProcessWithoutNullStreams, signal: AbortSignal): Promise<SandboxExit> {
    const over = new AbortController();
    const listener = addAbortListener(signal, () => killGroup(child));
    const ending = finished(child).finally(() => {
      listener[Symbol.dispose]();
      over.abort();
    });
    const enforce = async (watch: Promise<string | undefined>) => {
      const excess = await watch.catch((error: unknown) => `It could not be measured: ${describeError(error)}`);
      if (excess && !over.signal.aborted) killGroup(child);
      return excess;
    };
    const [{ passed, output }, ...excesses] = await Promise.all([
      ending,
      enforce(firstProcess(child).then((pid) => (pid ? this.limits.watchProcesses(pid, over.signal) : undefined))),
      enforce(this.limits.watchDisk(over.signal)),
    ]);
    const excess = excesses.find(Boolean);
    return { passed: passed && !excess, output, excess };
  }

  private argumentsFor(command: string[], { env, proxySocket, files }: Launch): string[] {
    // Hide secrets that can lie inside the system folders: a home folder such as /usr/src/app, or a global npmrc.
    const hidden = [this.fleetHome, homedir(), '/usr/etc', '/usr/local/etc']
      .filter(existsSync)
      .map((folder) => realpathSync(folder))
      .filter((folder) => /^\/usr\/(?!s?bin$)/.test(folder))
      .toSorted();
    const start = `(${LOWER_PRIORITY}) >/dev/null 2>&1 & ${proxySocket ? FORWARD_TO_PROXY : ''}\nexec "$@"`;
    return [
      ['--unshare-all', '--unshare-user', '--uid', '1000', '--gid', '1000', '--cap-drop', 'ALL'],
      ['--die-with-parent', '--clearenv'],
      ...SYSTEM.map((path) => ['--ro-bind-try', path, path]),
      ...hidden.map((folder) => ['--tmpfs', folder]),
      ...NODE,
      ['--proc', '/proc', '--dev', '/dev', '--bind', this.folders.tmp, '/tmp', '--bind', this.folders.tmp, '/dev/shm'],
      ['--bind', this.folders.home, ENV.HOME, '--bind', this.folders.workspace, WORKSPACE, '--chdir', WORKSPACE],
      ...Object.entries({ ...files, ...(proxySocket && { [PROXY.socket]: proxySocket }) }).map(([inside, host]) => [
        '--ro-bind',
        host,
        inside,
      ]),
      ...Object.entries({ ...ENV, ...env }).map(([name, value]) => (value ? ['--setenv', name, value] : [])),
      // Files written here would take up memory that no limit counts.
      ...[...hidden, '/dev', '/'].map((folder) => ['--remount-ro', folder]),
      ['--', ...this.limits.prefix, 'nice', '-n', '15', 'sh', '-c', start, 'sh', ...command],
    ].flat();
  }
}

/** The host's process id for the sandbox's first process. Undefined if bubblewrap failed before starting it. */
async function firstProcess({ stdio }: ChildProcessWithoutNullStreams): Promise<number | undefined> {
  const info = await text(stdio[3] as Readable).catch(() => '');
  return Number(/"child-pid": (\d+)/.exec(info)?.[1]) || undefined;
}

/** Resolves when the sandbox ends, with the end of its output on stderr and the given streams. */
function finished(child: ChildProcessWithoutNullStreams, ...streams: Readable[]): Promise<SandboxExit> {
  let output = '';
  const keep = (more: string) => (output = (output + more).slice(-OUTPUT_KEPT));
  for (const stream of [child.stderr, ...streams]) stream.setEncoding('utf8').on('data', keep);
  child.on('error', (error) => keep(`\n${describeError(error)}`));
  return new Promise((resolve) => child.on('close', (code) => resolve({ passed: code === 0, output: output.trim() })));
}
