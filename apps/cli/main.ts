#!/usr/bin/env node
import { Command, Option } from 'commander';
import { COMMANDS } from '#catalog/commands';
import { homeFolder, SERVICES, Settings } from '#config';
import { ConfigError, describeError, Refusal } from '#errors';
import type { EvalOptions } from './eval.js';
import type { ImportFlags } from './transfer.js';

// Each command's code is loaded when it runs, so that every command starts quickly.
const program = new Command('fleet').description("Runs a community's Telegram bots.").showHelpAfterError();

program.hook('preAction', async (_, command) => {
  // `backup` changes user itself, because root may want the file in a folder that only root can write to.
  if (process.getuid?.() === 0 && command.name() !== 'backup') (await import('#servers')).becomeOwnerOf(homeFolder());
  // `doctor` sets up proxies itself, because it reports a bad setting as a finding.
  if (command.name() !== 'doctor') await (await import('#fetching')).useProxies(new Settings());
});

program
  .command('up')
  .description('run the whole fleet, or only the named services')
  .argument('[service...]', SERVICES.join(', '))
  .action(async (services: string[]) => (await import('./up.js')).up(services));

program
  .command('init')
  .description('ask for the tokens, check each, and write the home folder')
  .action(async () => (await import('./setup/init.js')).init());

program
  .command('doctor')
  .description('check the set-up, and say how to fix it')
  .option('--json', 'report as JSON')
  .action(async (options: { json?: boolean }) => (await import('./setup/doctor.js')).doctor(options));

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

program
  .command('eval')
  .description('measure the guards and the tools on the configured models')
  .option('--bot <name>', 'whose models to use; by default, the first bot that chats with members')
  .addOption(new Option('--only <kind>', 'run only these cases').choices(['screen', 'judge', 'tool', 'own']))
  .option('--dry-run', 'say the most that it can cost, and stop')
  .option('--json', 'report as JSON')
  .action(async (options: EvalOptions) => (await import('./eval.js')).evaluate(options));

program
  .command('import')
  .description('read a file into the fleet: all of it, or none')
  .argument('<what>')
  .argument('[file]')
  .option('--json', 'report as JSON')
  .optionsGroup('For records:')
  .option('--preview', 'report what would happen, and change nothing')
  .option('--sheet <name>', "the workbook's sheet to read")
  .option('--column <heading=field>', 'the field of a column; with no field, leave it out', collect)
  .option('--default <field=value>', 'the value for rows that have none', collect)
  .addOption(new Option('--day-first', 'read 3/4 as April 3').conflicts('monthFirst'))
  .option('--month-first', 'read 3/4 as March 4')
  .addOption(new Option('--decimal <mark>', 'the decimal mark of amounts').choices(['point', 'comma']))
  .addOption(new Option('--prices <for>', 'what a price beside a quantity is for').choices(['each', 'total']))
  .option('--add-only', 'never change a record because a row has its name')
  .option('--restore-removed', 'let an export bring back the records that were removed since')
  .option('--skip-bad-rows', 'import the other rows')
  .option('--undo', 'undo the latest import; it takes no file')
  .action(async (what: string, file: string | undefined, options: ImportFlags) =>
    (await import('./transfer.js')).importFile(what, file, options),
  );

program
  .command('export')
  .description('write records to a file, or to standard output')
  .argument('<what>')
  .argument('[file]')
  .option('--format <format>', "by default, the file's extension")
  .option('--json', 'the same as --format json')
  .action(async (what: string, file: string | undefined, options: { format?: string; json?: boolean }) =>
    (await import('./transfer.js')).exportFile(what, file, options),
  );

for (const addTo of COMMANDS) addTo(program);

program
  .command('backup')
  .description("write the database and the home's files to one file")
  .argument('[file]', "a file or a folder; by default, the home's backups folder")
  .option('--json', 'report as JSON')
  .action(async (file: string | undefined, options: { json?: boolean }) =>
    (await import('./backups.js')).backupTo(file, options),
  );

program
  .command('restore')
  .description('fill this home from a backup, with every bot paused')
  .argument('<file>')
  .option('--force', 'replace a database that holds data')
  .option('--spent <dollars>', "this month's model spend so far, if the database that knew it is gone")
  .option('--json', 'report as JSON')
  .action(async (file: string, options: { json?: boolean; force?: boolean; spent?: string }) =>
    (await import('./backups.js')).restoreFrom(file, options),
  );

program
  .command('token')
  .description("print the admin API's token")
  .action(async () => (await import('./token.js')).printToken());

try {
  await program.parseAsync();
} catch (error) {
  const isExpected =
    error instanceof ConfigError || error instanceof Refusal || Object.hasOwn(Object(error), 'syscall');
  console.error(describeError(isExpected || !(error instanceof Error) ? error : error.stack));
  process.exitCode = 1;
}
// Libraries keep idle sockets open. The empty write waits for what was printed to drain.
process.stdout.write('', () => process.exit());
