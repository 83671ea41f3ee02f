import pg from 'pg';
import { applyMigrations, changeSchema, isFleetConnected } from '#db';
import { Refusal } from '#errors';
import { readArchive } from './archive.js';
import { restoreFiles } from './home-files.js';
import { replacedKnowsHistory, setDatabaseAside } from './replaced-database.js';
import { TableLoader, tablesOf } from './tables.js';

export interface RestoreReport {
  /** Whether the replaced database has a record of what happened since the backup. */
  knowsHistory: boolean;
  takenAt: string;
  rows: number;
  files: number;
  /** Where the home's earlier files were kept. */
  displaced: string[];
}

interface RestoreOptions {
  /** Replace a database that holds data. */
  force?: boolean;
  /** See `Lifecycle.selfFilled`. */
  selfFilled?: Record<string, string>;
}

async function refuseIfInUse(client: pg.Client): Promise<void> {
  if (await isFleetConnected(client))
    throw new Refusal('A fleet is running on that database. Stop every service first.');
}

async function refuseIfHoldingData(client: pg.Client, selfFilled: Record<string, string>): Promise<void> {
  for (const { name } of await tablesOf(client)) {
    const isData = selfFilled[name] ?? 'true';
    const { rowCount } = await client.query(`SELECT FROM ${pg.escapeIdentifier(name)} WHERE ${isData} LIMIT 1`);
    if (rowCount)
      throw new Refusal(
        `The database already holds data (${name}). Restore to a new home, or replace it with --force.`,
      );
  }
}

/** Rows go into the schema that they came from, and the later migrations then bring them up to date. */
async function load(client: pg.Client, path: string) {
  const loaded = { takenAt: '', rows: 0, files: 0 };
  let loader: TableLoader | undefined;
  for await (const entry of readArchive(path)) {
    if (entry.kind === 'header') {
      loaded.takenAt = entry.takenAt;
      await setDatabaseAside(client);
      await applyMigrations(client, entry.migrations);
      loader = await TableLoader.open(client);
    } else if (entry.kind === 'rows') loaded.rows += (await loader?.addRows(entry)) ?? 0;
    else if (entry.kind === 'sequence') await loader?.setSequence(entry);
    else if (entry.kind === 'piece') await loader?.addPiece(entry);
    else if (entry.kind === 'file') loaded.files++;
  }
  await loader?.close();
  await applyMigrations(client);
  return loaded;
}

/** Loads all of a backup or none of it. The next process to open the database finishes it: see RestoreFinisher. */
export async function restore(
  path: string,
  databaseUrl: string,
  home: string,
  { force, selfFilled = {} }: RestoreOptions = {},
): Promise<RestoreReport> {
  const report = await changeSchema(databaseUrl, async (client) => {
    await refuseIfInUse(client);
    if (!force) await refuseIfHoldingData(client, selfFilled);
    const loaded = await load(client, path);
    const knowsHistory = await replacedKnowsHistory(client);
    await client.query('INSERT INTO "Restore" VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET "knowsHistory" = $1', [
      knowsHistory,
    ]);
    return { ...loaded, knowsHistory };
  });
  // Read again, so that the files are never all in memory.
  const displaced: string[] = [];
  let left = report.files;
  for await (const entry of readArchive(path)) {
    if (left === 0) break;
    if (entry.kind !== 'file') continue;
    displaced.push(...restoreFiles(home, [entry]));
    left--;
  }
  return { ...report, displaced };
}
