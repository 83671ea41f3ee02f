import pg from 'pg';
import { Refusal } from '#config';
import { applyMigrations, changeSchema, isFleetConnected } from '#db';
import { type EntryOf, readArchive } from './archive.js';
import { type Doubts, holdBack } from './hold-back.js';
import { restoreFiles } from './home-files.js';
import { TableLoader, tablesOf } from './tables.js';

export interface RestoreReport extends Doubts {
  takenAt: string;
  rows: number;
  files: number;
  /** Where the home's earlier files were kept. */
  displaced: string[];
}

/** Opening a fleet fills these by itself. Of their rows, only those that meet the condition are somebody's data. */
const SELF_MADE: Record<string, string> = {
  Fleet: 'false',
  BotState: 'false',
  PortalKey: 'false',
  Work: 'false',
  Persona: `source <> 'file'`,
  RecordTable: '"lastId" > seeded',
  RecordRow: 'version > 1',
};

async function refuseIfInUse(client: pg.Client): Promise<void> {
  if (await isFleetConnected(client))
    throw new Refusal('A fleet is running on that database. Stop every service first.');
}

async function refuseIfHoldingData(client: pg.Client): Promise<void> {
  for (const { name } of await tablesOf(client)) {
    const isData = SELF_MADE[name] ?? 'true';
    const { rowCount } = await client.query(`SELECT FROM ${pg.escapeIdentifier(name)} WHERE ${isData} LIMIT 1`);
    if (rowCount)
      throw new Refusal(
        `The database already holds data (${name}). Restore to a new home, or replace it with --force.`,
      );
  }
}

/** Rows go into the schema that they came from, and the later migrations then bring them up to date. */
async function load(client: pg.Client, path: string) {
  const loaded = { takenAt: '', rows: 0, files: [] as EntryOf<'file'>[] };
  let loader: TableLoader | undefined;
  for await (const entry of readArchive(path)) {
    if (entry.kind === 'header') {
      loaded.takenAt = entry.takenAt;
      if ((await tablesOf(client)).length > 0) await client.query('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
      await applyMigrations(client, entry.migrations);
      loader = await TableLoader.open(client);
    } else if (entry.kind === 'rows') {
      await loader?.addRows(entry);
      loaded.rows += entry.rows.length;
    } else if (entry.kind === 'sequence') await loader?.setSequence(entry);
    else if (entry.kind === 'file') loaded.files.push(entry);
  }
  await loader?.close();
  await applyMigrations(client);
  return loaded;
}

/** Restores all of a backup or none of it, with every bot paused. */
export async function restore(path: string, databaseUrl: string, home: string, force = false): Promise<RestoreReport> {
  const { files, ...report } = await changeSchema(databaseUrl, async (client) => {
    await refuseIfInUse(client);
    if (!force) await refuseIfHoldingData(client);
    return { ...(await load(client, path)), ...(await holdBack(client)) };
  });
  return { ...report, files: files.length, displaced: restoreFiles(home, files) };
}
