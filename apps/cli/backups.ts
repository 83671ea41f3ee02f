import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DateTime } from 'luxon';
import { isSpendUnknown } from '#bots';
import { Settings } from '#config';
import { connect, Db, isDatabaseOutage } from '#db';
import { describeError, Refusal } from '#errors';
import { backUp, backupFolder, checkArchive, restore, RestoreFinisher } from '#features/backups';
import { describeStated, Dollars, HOW_TO_STATE_SPEND, Spending } from '#models';
import { areServersUp, becomeOwnerOf, type Servers, withServers } from '#servers';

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

function readDollars(typed: string): number {
  const usd = Dollars.safeParse(typed).data;
  if (usd === undefined) throw new Refusal('Give --spent in dollars, such as --spent 12.50.');
  return usd;
}

async function selfFilledTables(settings: Settings): Promise<Record<string, string>> {
  const [{ withoutServers }, { Lifecycles }] = await Promise.all([import('./core.js'), import('#skill')]);
  return withoutServers(settings, (core) => core.get(Lifecycles).selfFilled);
}

/** Opening the restored database finishes the restore. It takes the settings that have just been restored. */
async function finish(servers: Servers, spentUsd: number | undefined) {
  const core = await (await import('./core.js')).Core.open(new Settings(), servers);
  try {
    const db = core.get(Db);
    const stated = spentUsd === undefined ? undefined : await core.get(Spending).stateMonth({ usd: spentUsd });
    return { ...core.get(RestoreFinisher).doubts, stated, spendUnknown: await isSpendUnknown(db) };
  } finally {
    await core.close();
  }
}

export async function restoreFrom(
  path: string,
  flags: { json?: boolean; force?: boolean; spent?: string },
): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Refusal(`There is no file at ${path}.`);
  const spentUsd = flags.spent === undefined ? undefined : readDollars(flags.spent);
  await checkArchive(path);
  const settings = new Settings();
  const options = flags.force ? { force: true } : { selfFilled: await selfFilledTables(settings) };
  const run = async (servers: Servers) => {
    const loaded = await restore(path, servers.databaseUrl, settings.home, options);
    const finished = await finish(servers, spentUsd).catch((error: unknown) => {
      throw new Refusal(
        `The backup is loaded, but the fleet could not open it: ${describeError(error)}\nMend that, and "fleet up" finishes the restore.`,
      );
    });
    return { ...loaded, ...finished };
  };
  const report = await withServers(settings, run, { alone: true });
  if (flags.json) return console.log(JSON.stringify(report));
  print([
    `Restored ${report.rows} rows and ${report.files} files, from ${report.takenAt}, to ${settings.home}.`,
    ...report.displaced.map((file) => `The file that was there is kept as ${file}`),
    report.knowsHistory
      ? 'Spend, erasures, decisions, retractions and revoked rights since then were carried over from the replaced database.'
      : 'Nothing here knows all that happened since then. Words erased by /forget, retracted entries, and revoked roles, tokens, groups and portal sessions may have come back.',
    report.stated !== undefined && describeStated(report.stated),
    report.spendUnknown && `This month's spend is unknown, so no model is called. ${HOW_TO_STATE_SPEND}`,
    report.heldBack > 0 && `Unfinished posts, approvals and jobs that wait for you in the portal: ${report.heldBack}.`,
    report.undecided > 0 &&
      `Open cards that you may have decided since, so look before you approve: ${report.undecided}.`,
    'Every bot is paused. Stop the old fleet, run "fleet up", then resume each in the portal, or by /resume <bot>.',
  ]);
}
