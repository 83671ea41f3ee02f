import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { describeError, Refusal } from '#config';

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
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await pipeline(linesOf(entries), createGzip(), createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Refuses a file that is damaged or cut short, at the latest after its last entry. */
export async function* readArchive(path: string): AsyncGenerator<Entry> {
  const input = new PassThrough();
  const lines = createInterface({ input })[Symbol.asyncIterator]();
  // The reader meets the same failure, through `input`.
  pipeline(createReadStream(path), createGunzip(), input).catch(() => undefined);
  let last: Entry | undefined;
  try {
    for await (const line of lines) {
      const entry = Entry.parse(JSON.parse(line));
      if ((entry.kind === 'header') !== (last === undefined)) throw new Error('its header is out of place');
      yield (last = entry);
    }
    if (last?.kind !== 'end') throw new Error('it is cut short');
  } catch (error) {
    if (Object.hasOwn(Object(error), 'syscall')) throw new Refusal(`${path} cannot be read (${describeError(error)}).`);
    const isForeign = error instanceof z.ZodError || error instanceof SyntaxError;
    const reason = isForeign ? 'its format is unknown to this release' : describeError(error);
    throw new Refusal(`${path} is no whole backup of a fleet: ${reason}.`);
  } finally {
    input.destroy();
  }
}
