import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findSoftware } from './programs.js';

const OLDEST_VERSION = 15;

/** The path of `postgres`. Stored data opens only with the major version that wrote it. */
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
      accepts: (version) => (stored ? version === stored : version >= OLDEST_VERSION),
    },
    folder,
  );
}
