import { readFile, stat, writeFile } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { Db } from '#db';
import { describeError, Refusal } from '#errors';
import { type ImportRequest, Imports, ImportStopped, Records } from '#records';
import { ownerCaller, Skills, type Transfer } from '#skill';
import { type Core, withCore } from './core.js';

const LARGEST_MIB = 50;

const FLAGS: Record<ImportStopped['remedies'][number], string> = {
  dates: '--day-first or --month-first',
  decimal: '--decimal comma or --decimal point',
  prices: '--prices each or --prices total',
  defaults: '--default <field>=<value>',
  columns: '--column <heading>=<field>',
  skipBadRows: '--skip-bad-rows',
};

function findTransfer<Way extends 'import' | 'export'>(core: Core, way: Way, name: string) {
  const transfers = core.get(Skills).transfers.filter((transfer) => transfer[way]);
  const found = transfers.find((transfer) => transfer.name === name);
  if (!found)
    throw new Refusal(
      `There is nothing called ${name} to ${way}. Choose from: ${transfers.map((transfer) => transfer.name).join(', ')}.`,
    );
  return found as Transfer & Required<Pick<Transfer, Way>>;
}

function fileRefusal(error: unknown): never {
  throw new Refusal(describeError(error));
}

export interface ImportFlags extends Omit<ImportRequest, 'columns' | 'defaults' | 'dates' | 'expect'> {
  json?: boolean;
  column?: string[];
  default?: string[];
  dayFirst?: boolean;
  monthFirst?: boolean;
  undo?: boolean;
}

function pairsIn(flag: string, texts: string[] = []): Record<string, string> {
  const pairs = texts.map((text) => {
    // A heading or a value may hold "=", and a field's name cannot.
    const at = flag === '--column' ? text.lastIndexOf('=') : text.indexOf('=');
    if (at < 1) throw new Refusal(`${flag} takes a pair, such as --column Vendor=name or --default kind=pledge.`);
    return [text.slice(0, at).trim(), text.slice(at + 1).trim()] as const;
  });
  return Object.fromEntries(pairs);
}

function requestOf({ column, default: defaults, dayFirst, monthFirst, ...rest }: ImportFlags): ImportRequest {
  const dates = dayFirst ? 'day first' : monthFirst ? 'month first' : undefined;
  return { ...rest, dates, columns: pairsIn('--column', column), defaults: pairsIn('--default', defaults) };
}

async function fileAt(path: string | undefined): Promise<{ name: string; bytes: Buffer }> {
  if (!path) throw new Refusal('Name the file to import.');
  const { size } = await stat(path).catch(fileRefusal);
  if (size > LARGEST_MIB * 2 ** 20)
    throw new Refusal(`${path} is larger than ${LARGEST_MIB} MiB. Split it, and import each part.`);
  return { name: basename(path), bytes: await readFile(path).catch(fileRefusal) };
}

/** Tells the user of the CLI how to answer what a file leaves open. */
function withFlagsHint(error: unknown): never {
  if (!(error instanceof ImportStopped)) throw error;
  const flags = new Set(error.remedies.map((remedy) => FLAGS[remedy]));
  throw new Refusal(`${error.message}\nTo go on, correct the file, or use ${[...flags].join('; ')}.`);
}

export async function importFile(
  what: string,
  path: string | undefined,
  { json, undo, ...flags }: ImportFlags,
): Promise<void> {
  const hasFlags = Object.keys(flags).length > 0;
  if (undo && (path || hasFlags))
    throw new Refusal('--undo takes no file and no other choice. It undoes the latest import.');
  const file = undo ? undefined : await fileAt(path);
  const report = await withCore(async (core) => {
    const transfer = findTransfer(core, 'import', what);
    const caller = ownerCaller('cli', core.get(Db));
    const table = core.get(Records).tablesByName().get(what);
    if (table && !file) return { summary: await core.get(Imports).undo(table) };
    if (table && file) return core.get(Imports).run(table, file, requestOf(flags), caller.name).catch(withFlagsHint);
    if (!file || hasFlags) throw new Refusal(`Only records take those options, and ${what} are not records.`);
    return { summary: await transfer.import(file, caller) };
  });
  console.log(json ? JSON.stringify(report) : report.summary);
}

export async function exportFile(
  what: string,
  path: string | undefined,
  options: { format?: string; json?: boolean },
): Promise<void> {
  const text = await withCore((core) => {
    const transfer = findTransfer(core, 'export', what);
    const { formats } = transfer;
    const implied = options.json
      ? formats.find((format) => format.startsWith('json'))
      : formats.find((format) => extname(path ?? '').toLowerCase() === `.${format}`);
    const format = options.format?.toLowerCase() ?? implied ?? formats[0] ?? '';
    if (!formats.includes(format)) throw new Refusal(`${what} can be exported as ${formats.join(' or ')}.`);
    return transfer.export(format, ownerCaller('cli', core.get(Db)));
  });
  if (path) await writeFile(path, text, { mode: 0o600 }).catch(fileRefusal);
  else process.stdout.write(text);
}
