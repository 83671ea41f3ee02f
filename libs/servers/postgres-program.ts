import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findSoftware, run } from './programs.js';

const OLDEST_VERSION = 15;

async function versionIn(bin: string): Promise<number> {
  if (!existsSync(join(bin, 'initdb'))) return 0;
  const { stdout } = await run(join(bin, 'postgres'), ['--version']).catch(() => ({ stdout: '' }));
  return Number(/\d+/.exec(stdout)?.[0] ?? 0);
}

/** The folder that holds `postgres` and `initdb`. Stored data opens only with the major version that wrote it. */
export function findPostgres(folder: string): Promise<string> {
  const versionFile = join(folder, 'postgres/PG_VERSION');
  const stored = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : undefined;
  const debian = stored ? `postgresql-${stored}` : 'postgresql';
  const need = stored
    ? `The data in ${folder} needs Postgres ${stored}, which is not installed.`
    : `Postgres ${OLDEST_VERSION} or newer is not installed.`;
  return findSoftware(
    {
      name: 'Postgres',
      programs: ['postgres', 'initdb'],
      conda: [stored ? `postgresql=${stored}` : `postgresql>=${OLDEST_VERSION}`],
      debian: [debian],
      advice: `${need} Run "sudo apt-get install ${debian}", put its programs on PATH, or set DATABASE_URL.`,
      async choose(folders) {
        for (const bin of folders) {
          const version = await versionIn(bin);
          if (stored ? version === stored : version >= OLDEST_VERSION) return bin;
        }
        return undefined;
      },
    },
    folder,
  );
}
