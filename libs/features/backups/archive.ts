import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { describeError, Refusal } from '#errors';
import { checkSize, mostUnpackedBytes, readLines } from './lines.js';

export const FORMAT = 'zao-fleet backup 1';

const isInside = (path: string) => path.split('/').every((part) => part !== '' && part !== '..');

/** A backup is these entries as gzipped JSON lines. Values are in Postgres's own text form, which loses nothing. */
const Entry = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('header'),
    format: z.literal(FORMAT),
    takenAt: z.iso.datetime(),
    migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
  }),
  z.object({ kind: z.literal('file'), path: z.string().refine(isInside), base64: z.string() }),
  z.object({
    kind: z.literal('rows'),
    table: z.string(),
    columns: z.array(z.string()),
    rows: z.array(z.array(z.string().nullable())),
  }),
  /** Part of a row that is too long for one line. The next `rows` entry names its table and columns. */
  z.object({ kind: z.literal('piece'), base64: z.string() }),
  z.object({ kind: z.literal('sequence'), name: z.string(), value: z.string() }),
  z.object({ kind: z.literal('end') }),
]);
export type Entry = z.infer<typeof Entry>;
export type EntryOf<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>;

async function* linesOf(entries: AsyncIterable<Entry>): AsyncGenerator<string> {
  // JSON allows these two inside a string, but a line reader may break at them.
  const escape = (mark: string) => `\\u${mark.charCodeAt(0).toString(16)}`;
  for await (const entry of entries) yield `${JSON.stringify(entry).replace(/[\u2028\u2029]/g, escape)}\n`;
}

/** The file appears whole or not at all. */
export async function writeArchive(path: string, entries: AsyncIterable<Entry>): Promise<void> {
  const draft = `${path}.${randomUUID()}.partial`;
  const looser = `${path}.${randomUUID()}.partial`;
  const output = (file: string) => createWriteStream(file, { mode: 0o600, flush: true });
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    const gzip = createGzip();
    await pipeline(linesOf(entries), gzip, output(draft));
    // Very repetitive data would be refused as a decompression bomb. Huffman coding alone shrinks it 8 times at most.
    if (gzip.bytesWritten > mostUnpackedBytes((await stat(draft)).size)) {
      const weakly = createGzip({ strategy: constants.Z_HUFFMAN_ONLY });
      await pipeline(createReadStream(draft), createGunzip(), weakly, output(looser));
      await rename(looser, draft);
    }
    await rename(draft, path);
  } finally {
    await Promise.all([draft, looser].map((file) => rm(file, { force: true })));
  }
}

function refusalOf(path: string, error: unknown): Refusal {
  if (Object.hasOwn(Object(error), 'syscall')) return new Refusal(`${path} cannot be read (${describeError(error)}).`);
  const isForeign = error instanceof z.ZodError || error instanceof SyntaxError;
  const reason = isForeign ? 'its format is unknown to this release' : describeError(error);
  return new Refusal(`${path} is no whole backup of a fleet: ${reason}.`);
}

/** Refuses a file that is damaged or cut short, at the latest after its last entry. */
export async function* readArchive(path: string): AsyncGenerator<Entry> {
  let last: Entry | undefined;
  try {
    for await (const line of readLines(path)) {
      const entry = Entry.parse(JSON.parse(line));
      if ((entry.kind === 'header') !== (last === undefined)) throw new Error('its header is out of place');
      yield (last = entry);
    }
    if (last?.kind !== 'end') throw new Error('it is cut short');
  } catch (error) {
    throw refusalOf(path, error);
  }
}

/** Refuses a file that is damaged or past a limit, without parsing or loading any of it. */
export async function checkArchive(path: string): Promise<void> {
  await checkSize(path).catch((error: unknown) => {
    throw refusalOf(path, error);
  });
}
