import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { addAbortListener } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { describeError, Refusal } from '#config';

const OUTPUT_KEPT = 4000;
const DOOR = { socket: '/run/door.sock', port: 8642 };

/** For the fleet's own short commands. */
export const CHORE_SECONDS = 300;
export const timedOut = (seconds: number) => `It timed out after ${seconds} s.`;

const WORKSPACE = '/workspace';
/** Where a program in the sandbox finds its door. */
export const DOOR_URL = `http://127.0.0.1:${DOOR.port}`;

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
 * With autogroups, the kernel shares the processor equally among sessions, and `nice` counts only within one. Each
 * command has a session of its own, which inherits no priority, so any that lasts is lowered here. The first session
 * is spared: the agent itself mostly waits, and a busy machine must not starve it.
 */
const YIELD_TO_CHAT = `
  read -r first _ </proc/self/autogroup
  while sleep 1; do
    for group in /proc/[0-9]*/autogroup; do
      read -r name _ niceness <$group && [ $name != $first ] && [ $niceness != 19 ] && echo 19 >$group
    done
  done`;

const OPEN_DOOR = `
  socat TCP-LISTEN:${DOOR.port},bind=127.0.0.1,fork UNIX-CONNECT:${DOOR.socket} >/dev/null 2>&1 &
  until grep -qi ':${DOOR.port.toString(16)} ' /proc/net/tcp; do sleep 0.01; done`;

interface Launch {
  signal: AbortSignal;
  env?: Record<string, string | undefined>;
  /** A Unix socket that answers at DOOR_URL. It is the only way out. */
  door?: string;
  /** Further files to show, read-only: the host's path by the path inside. */
  files?: Record<string, string>;
}

/** Killing bubblewrap alone while it starts would leave its child running. */
function killGroup({ pid }: ChildProcessWithoutNullStreams): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has just ended.
  }
}

/**
 * Runs programs under bubblewrap, which starts from nothing: no network, no environment, no other process, and of
 * the files only the system's, read-only, and the run's own. They all die with the fleet.
 */
export class Sandbox {
  constructor(
    private readonly folders: { workspace: string; home: string },
    private readonly fleetHome: string,
  ) {}

  /** Refuses, saying what to install, unless a sandbox really starts. */
  async check(signal: AbortSignal): Promise<void> {
    const { passed, output } = await this.run('socat -V >/dev/null', { signal, seconds: CHORE_SECONDS });
    if (passed) return;
    const fix = 'It needs Linux with bubblewrap and socat installed, and user namespaces allowed.';
    throw new Refusal(`The sandbox is unavailable, so the agent cannot run. ${fix} (${output})`, 'unavailable');
  }

  spawn(command: string[], { signal, env, door, files }: Launch): ChildProcessWithoutNullStreams {
    // A home folder can lie inside a system folder, as /usr/src/app does. So can a global npmrc, with its tokens.
    const hidden = [this.fleetHome, homedir(), '/usr/etc', '/usr/local/etc']
      .filter(existsSync)
      .map((folder) => realpathSync(folder));
    const start = `(${YIELD_TO_CHAT}) >/dev/null 2>&1 & ${door ? OPEN_DOOR : ''}\nexec "$@"`;
    const args = [
      ['--unshare-all', '--unshare-user', '--uid', '1000', '--gid', '1000', '--cap-drop', 'ALL'],
      ['--die-with-parent', '--clearenv'],
      ...SYSTEM.map((path) => ['--ro-bind-try', path, path]),
      ...hidden.filter((folder) => /^\/usr\/(?!s?bin$)/.test(folder)).map((folder) => ['--tmpfs', folder]),
      ...NODE,
      ['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
      ['--bind', this.folders.home, ENV.HOME, '--bind', this.folders.workspace, WORKSPACE, '--chdir', WORKSPACE],
      ...Object.entries({ ...files, ...(door && { [DOOR.socket]: door }) }).map(([inside, host]) => [
        '--ro-bind',
        host,
        inside,
      ]),
      ...Object.entries({ ...ENV, ...env }).map(([name, value]) => (value ? ['--setenv', name, value] : [])),
      ['--', 'nice', '-n', '15', 'sh', '-c', start, 'sh', ...command],
    ];
    // Detached, it has no terminal to write to, and a process group of its own.
    const child = spawn('bwrap', args.flat(), { env: { PATH: process.env['PATH'] }, detached: true });
    const watch = addAbortListener(signal, () => killGroup(child));
    return child.on('close', () => watch[Symbol.dispose]());
  }

  /** Runs a shell command for so many seconds at most, and keeps the end of its output. */
  async run(command: string, launch: Launch & { seconds: number }): Promise<{ passed: boolean; output: string }> {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), launch.seconds * 1000);
    const signal = AbortSignal.any([launch.signal, late.signal]);
    const child = this.spawn(['setsid', 'bash', '-c', command], { ...launch, signal });
    child.stdin.end();
    const { passed, output } = await finished(child, child.stdout);
    clearTimeout(timer);
    launch.signal.throwIfAborted();
    return { passed, output: late.signal.aborted ? `${output}\n${timedOut(launch.seconds)}` : output };
  }
}

/** Resolves once the sandbox has ended, with the last that it wrote to stderr and to any other stream given. */
export function finished(
  child: ChildProcessWithoutNullStreams,
  ...streams: Readable[]
): Promise<{ passed: boolean; output: string }> {
  let output = '';
  const keep = (text: string) => (output = (output + text).slice(-OUTPUT_KEPT));
  for (const stream of [child.stderr, ...streams]) stream.setEncoding('utf8').on('data', keep);
  child.on('error', (error) => keep(`\n${describeError(error)}`));
  return new Promise((resolve) => child.on('close', (code) => resolve({ passed: code === 0, output: output.trim() })));
}
