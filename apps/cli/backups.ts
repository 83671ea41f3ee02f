import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DateTime } from 'luxon';
import { Refusal, Settings } from '#config';
import { connect, Db, isDatabaseOutage } from '#db';
import { backUp, backupFolder, restore } from '#features/backups';
import { areServersUp, becomeOwnerOf, withServers } from '#servers';

const print = (lines: (string | false)[]) => console.log(lines.filter(Boolean).join('\n'));

function explainOutage(error: unknown): never {
  throw isDatabaseOutage(error) ? new Refusal('Postgres does not answer. Start it, or correct DATABASE_URL.') : error;
}

export async function backupTo(target: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const settings = new Settings();
  const name = `${DateTime.now().setZone(settings.zone).toFormat('yyyy-MM-dd-HHmmss')}.fleet-backup`;
  const isFolder = !target || target.endsWith('/') || statSync(target, { throwIfNoEntry: false })?.isDirectory();
  const path = resolve(isFolder ? join(target ?? backupFolder(settings.home), name) : target);
  if (existsSync(path)) throw new Refusal(`${path} exists. Remove it, or choose another name.`);
  if (path.startsWith(join(settings.home, '/')) || !(await areServersUp(settings))) becomeOwnerOf(settings.home);

  // The database is not migrated first, so that a backup before an upgrade holds it as it was.
  const report = await withServers(settings, async ({ databaseUrl }) => {
    // Unlike the pool, this says why a connection fails.
    await (await connect(databaseUrl)).end();
    const db = new Db(databaseUrl);
    return backUp(db, settings.home, path)
      .catch(explainOutage)
      .finally(() => db.close());
  });
  if (json) return console.log(JSON.stringify(report));
  print([
    `Backed up ${report.rows} rows and ${report.files} files to ${path}`,
    ...report.leftOut.map((file) => `${file} is too large, and was left out.`),
    "It holds the fleet's tokens and conversations, so keep it private.",
  ]);
}

export async function restoreFrom(path: string, { json, force }: { json?: boolean; force?: boolean }): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Refusal(`There is no file at ${path}.`);
  const settings = new Settings();
  const report = await withServers(settings, ({ databaseUrl }) => restore(path, databaseUrl, settings.home, force), {
    alone: true,
  });
  if (json) return console.log(JSON.stringify(report));
  print([
    `Restored ${report.rows} rows and ${report.files} files, from ${report.takenAt}, to ${settings.home}.`,
    ...report.displaced.map((file) => `The file that was there is kept as ${file}`),
    report.heldBack > 0 && `Unfinished posts, approvals and jobs that wait for you in the portal: ${report.heldBack}.`,
    report.undecided > 0 &&
      `Open cards that you may have decided since, so look before you approve: ${report.undecided}.`,
    'Every bot is paused. Stop the old fleet, run "fleet up", then resume each in the portal, or by /resume <bot>.',
  ]);
}
