import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { ConfigError, describeError } from '#errors';

export const run = promisify(execFile);

export interface Software {
  name: string;
  /** The server's program, then the tools that must be in the same folder. */
  programs: [string, ...string[]];
  /** A compatible server that can be used instead. */
  substitute?: string;
  accepts(version: number): boolean;
  conda: string[];
  debian: string[];
  advice: string;
}

const pathFolders = () => (process.env['PATH'] ?? '').split(delimiter).filter(Boolean);

const inside = (folder: string) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);

/** Debian keeps each Postgres in a folder of its own, off PATH. */
const postgresFolders = (root: string) =>
  inside(join(root, 'usr/lib/postgresql'))
    .map((version) => join(version, 'bin'))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** For each package manager, how to unpack packages under `root` and nowhere else. Each returns the library folders. */
const MANAGERS: Record<string, (software: Software, root: string, cache: string) => Promise<string[]>> = {
  async micromamba({ conda }, root, cache) {
    const options = ['-qy', '-r', cache, '-p', join(root, 'usr'), '--override-channels', '-c', 'conda-forge'];
    await run('micromamba', ['create', ...options, ...conda]);
    return [];
  },
  async 'apt-get'({ debian }, root, cache) {
    mkdirSync(join(cache, 'partial'), { recursive: true });
    const settings = [
      `Dir::State::Lists=${cache}`,
      `Dir::Cache=${cache}`,
      'APT::Sandbox::User=root',
      'Debug::NoLocking=1',
    ];
    const apt = (...args: string[]) => run('apt-get', ['-qq', ...settings.flatMap((set) => ['-o', set]), ...args]);
    await apt('update');
    await apt('install', '--download-only', '--reinstall', '--no-install-recommends', ...debian);
    for (const file of inside(join(cache, 'archives')).filter((name) => name.endsWith('.deb')))
      await run('dpkg', ['-x', file, root]);
    return inside(join(root, 'usr/lib')).filter((folder) => folder.includes('-linux-'));
  },
};

/** Writes launcher scripts to `<root>/bin`. That folder is created last, so an interrupted fetch is simply repeated. */
async function fetchCopy(software: Software, manager: string, root: string): Promise<void> {
  const [cache, draft] = [join(root, 'cache'), join(root, 'bin.new')];
  rmSync(root, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });
  const libraries = (await MANAGERS[manager]?.(software, root, cache)) ?? [];
  rmSync(cache, { recursive: true, force: true });
  for (const name of software.programs) {
    const path = [...postgresFolders(root), join(root, 'usr/bin')].map((bin) => join(bin, name)).find(existsSync);
    if (!path) throw new Error(`its packages hold no ${name}`);
    const launcher = `#!/bin/sh\nLD_LIBRARY_PATH=${quoted(libraries.join(':'))} exec ${quoted(path)} "$@"\n`;
    writeFileSync(join(draft, name), launcher, { mode: 0o700 });
  }
  renameSync(draft, join(root, 'bin'));
}

async function firstThatRuns(software: Software, folders: string[]): Promise<string | undefined> {
  const [server, ...tools] = software.programs;
  const servers = folders
    .filter((bin) => tools.every((tool) => existsSync(join(bin, tool))))
    .flatMap((bin) => [server, software.substitute ?? []].flat().map((name) => join(bin, name)));
  for (const path of servers.filter(existsSync)) {
    const { stdout } = await run(path, ['--version']).catch(() => ({ stdout: '' }));
    if (software.accepts(Number(/\d+/.exec(stdout)?.[0]))) return path;
  }
  return undefined;
}

/** The server's path: the machine's own, or else a private copy under `folder`, fetched once from conda-forge or Debian. */
export async function findSoftware(software: Software, folder: string): Promise<string> {
  const root = join(folder, 'programs', software.name.toLowerCase());
  const find = () => firstThatRuns(software, [...pathFolders(), ...postgresFolders('/'), join(root, 'bin')]);
  let found = await find();
  const failures: string[] = [];
  for (const manager of Object.keys(MANAGERS)) {
    if (found || !pathFolders().some((bin) => existsSync(join(bin, manager)))) continue;
    process.stderr.write(`${manager} is fetching a private copy of ${software.name} into ${root}.\n`);
    await fetchCopy(software, manager, root).catch((error: unknown) =>
      failures.push(`${manager} could not fetch it: ${describeError(error)}`),
    );
    found = await find();
  }
  if (found) return found;
  throw new ConfigError([software.advice, ...failures].join('\n'));
}
