import { readFile, stat, writeFile } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { Db } from '#db';
import { describeError, Refusal } from '#errors';
import { ownerCaller, Skills, type Transfer } from '#skill';
import { type Core, withCore } from './core.js';

const LARGEST_MIB = 50;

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

export async function importFile(what: string, path: string, { json }: { json?: boolean }): Promise<void> {
  const { size } = await stat(path).catch(fileRefusal);
  if (size > LARGEST_MIB * 2 ** 20)
    throw new Refusal(`${path} is larger than ${LARGEST_MIB} MiB. Split it, and import each part.`);
  const file = { name: basename(path), bytes: await readFile(path).catch(fileRefusal) };
  const summary = await withCore((core) =>
    findTransfer(core, 'import', what).import(file, ownerCaller('cli', core.get(Db))),
  );
  console.log(json ? JSON.stringify({ summary }) : summary);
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
