import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hasFleet } from '#bots';
import { APPLIED_MIGRATIONS, type AppliedMigration, type Db, type Tx } from '#db';
import { Refusal } from '#errors';
import { HOUR_MS } from '#time';
import { type Entry, FORMAT, writeArchive } from './archive.js';
import { listHome } from './home-files.js';
import { countRows, dumpTables } from './tables.js';

export interface BackupReport {
  path: string;
  rows: number;
  files: number;
  /** Files of the home that were too large to carry. */
  leftOut: string[];
}

export const backupFolder = (home: string): string => join(home, 'backups');

/** Writes a snapshot of the database, and the home's files. The fleet may go on running. */
export async function backUp(db: Db, home: string, path: string): Promise<BackupReport> {
  const listed = listHome(home);
  const files = listed.filter(({ isTooLarge }) => !isTooLarge).map((file) => file.path);
  const leftOut = listed.filter(({ isTooLarge }) => isTooLarge).map((file) => file.path);
  let rows = 0;

  async function* entries(tx: Tx): AsyncGenerator<Entry> {
    if (!(await hasFleet(tx))) throw new Refusal(`No fleet has run on ${home} yet, so there is nothing to back up.`);
    const migrations = await tx.$queryRawUnsafe<AppliedMigration[]>(APPLIED_MIGRATIONS);
    yield { kind: 'header', format: FORMAT, takenAt: new Date().toISOString(), migrations };
    for (const file of files) yield { kind: 'file', path: file, base64: await readFile(join(home, file), 'base64') };
    for await (const entry of dumpTables(tx)) {
      if (entry.kind === 'rows') rows += countRows(entry);
      yield entry;
    }
    yield { kind: 'end' };
  }

  await db.$transaction((tx) => writeArchive(path, entries(tx)), {
    isolationLevel: 'RepeatableRead',
    maxWait: HOUR_MS,
    timeout: HOUR_MS,
  });
  return { path, rows, files: files.length, leftOut };
}
