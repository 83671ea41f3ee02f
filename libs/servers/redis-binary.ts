import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { ConfigError } from '#config';

const run = promisify(execFile);

export interface RedisBinary {
  path: string;
  env?: Record<string, string>;
}

function onPath(name: string): string | undefined {
  return (process.env['PATH'] ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** Ways to put a private copy in a folder with the machine's package manager, changing nothing outside it. */
const INSTALLERS: Record<string, (folder: string) => Promise<void>> = {
  async micromamba(folder) {
    await run('micromamba', [
      'create',
      '-qy',
      '-r',
      join(folder, 'cache'),
      '-p',
      join(folder, 'env'),
      '-c',
      'conda-forge',
      'valkey-server',
    ]);
    rmSync(join(folder, 'cache'), { recursive: true, force: true });
    symlinkSync('env/bin/valkey-server', join(folder, 'redis-server'));
  },
  async 'apt-get'(folder) {
    const lists = join(folder, 'lists');
    mkdirSync(join(lists, 'partial'), { recursive: true });
    const apt = (...args: string[]) =>
      run(
        'apt-get',
        [
          '-qq',
          '-o',
          `Dir::State::Lists=${lists}`,
          '-o',
          `Dir::Cache=${lists}`,
          '-o',
          'APT::Sandbox::User=root',
          ...args,
        ],
        { cwd: folder },
      );
    await apt('update');
    await apt('download', 'redis-tools', 'libjemalloc2', 'liblzf1', 'libatomic1');
    for (const name of readdirSync(folder).filter((file) => file.endsWith('.deb')))
      await run('dpkg', ['-x', name, '.'], { cwd: folder });
    rmSync(lists, { recursive: true });
    // Debian ships one program, which acts on the name that it is called by.
    symlinkSync('usr/bin/redis-check-rdb', join(folder, 'redis-server'));
  },
};

function privateCopy(folder: string): RedisBinary | undefined {
  const path = join(folder, 'redis-server');
  if (!existsSync(path)) return undefined;
  const libraries = join(folder, 'usr/lib');
  const folders = existsSync(libraries) ? readdirSync(libraries).map((name) => join(libraries, name)) : [];
  return { path, env: { LD_LIBRARY_PATH: folders.join(':') } };
}

/** Valkey or Redis from PATH, or else a private copy in `folder`, which is fetched once. */
export async function findRedis(folder: string): Promise<RedisBinary> {
  const path = onPath('valkey-server') ?? onPath('redis-server');
  let binary = path ? { path } : privateCopy(folder);
  for (const [manager, install] of Object.entries(INSTALLERS)) {
    if (binary || !onPath(manager)) continue;
    process.stderr.write(`No Redis is installed, so ${manager} is fetching a private copy into ${folder}.\n`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    binary = await install(folder).then(
      () => privateCopy(folder),
      () => undefined,
    );
  }
  if (binary) return binary;
  throw new ConfigError(
    'Redis is not installed. Run "sudo apt-get install redis-server" or "brew install valkey", or set REDIS_URL.',
  );
}
