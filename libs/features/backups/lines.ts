import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';

const MIB = 2 ** 20;
const LONGEST_LINE_MIB = 64;
const LONGEST_ROWS_MIB = 512;
const PART_MIB = 12;
const MOST_VALUES = 200_000;
const UNPACKED = { mib: 256, times: 100 };

const ROWS_START = /^\{"kind":"rows","table":"\w+","columns":\[[\w",]+\],"rows":/;
const ROWS_END = '}\n';

const [NEWLINE, QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('\n"\\,[{');

export const mostUnpackedBytes = (fileBytes: number): number =>
  Math.max(UNPACKED.mib * MIB, UNPACKED.times * fileBytes);

/** Short values take far more memory than their bytes, so they are counted before the line is parsed. */
function countValues(line: Buffer): number {
  let [count, isInString] = [0, false];
  for (let at = 0; at < line.length; at++) {
    const byte = line[at];
    if (byte === BACKSLASH) at++;
    else if (byte === QUOTE) isInString = !isInString;
    else if (!isInString && (byte === COMMA || byte === BRACKET || byte === BRACE)) count++;
  }
  return count;
}

async function* unpack(path: string): AsyncGenerator<Buffer> {
  const most = mostUnpackedBytes((await stat(path)).size);
  let total = 0;
  // A failure of the pipeline is thrown by the loop below.
  const chunks: AsyncIterable<Buffer> = pipeline(createReadStream(path), createGunzip({ chunkSize: MIB }), () => {});
  for await (const chunk of chunks) {
    if ((total += chunk.length) > most)
      throw new Error(`it unpacks to more than ${UNPACKED.mib} MiB and ${UNPACKED.times} times its size`);
    yield chunk;
  }
}

/** Unpacks the file and keeps nothing, so that a decompression bomb is refused before any of it is loaded. */
export async function checkSize(path: string): Promise<void> {
  for (const chunks = unpack(path); !(await chunks.next()).done;);
}

/** Whole lines, and a longer line in parts. Its last part is never shorter than ROWS_END. */
async function* partsOf(path: string): AsyncGenerator<Buffer> {
  let chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of unpack(path)) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE as number, start) + 1 || chunk.length;
      chunks.push(chunk.subarray(start, end));
      length += end - start;
      start = end;
      const endsLine = chunk[end - 1] === NEWLINE;
      if (!endsLine && length < PART_MIB * MIB) continue;
      const bytes = Buffer.concat(chunks);
      const cut = endsLine ? length : length - ROWS_END.length;
      [chunks, length] = [[bytes.subarray(cut)], length - cut];
      yield bytes.subarray(0, cut);
    }
  }
}

/**
 * The lines of a gzipped file of JSON lines, within limits that fit a small heap. Release 0.1.0 wrote 500 rows to
 * a line however wide they were, so a long line of rows is handed on as the `piece` entries that are written today.
 */
export async function* readLines(path: string): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let length = 0;
  let rowsStart: string | undefined;
  for await (const part of partsOf(path)) {
    const endsLine = part.at(-1) === NEWLINE;
    const isFirst = length === 0;
    if (isFirst) rowsStart = endsLine ? undefined : ROWS_START.exec(part.toString('latin1', 0, 10_000))?.[0];
    const mostMib = rowsStart ? LONGEST_ROWS_MIB : LONGEST_LINE_MIB;
    if ((length += part.length) > mostMib * MIB) throw new Error(`it has a line of more than ${mostMib} MiB`);
    if (rowsStart) {
      const piece = part.subarray(isFirst ? rowsStart.length : 0, endsLine ? -ROWS_END.length : undefined);
      yield JSON.stringify({ kind: 'piece', base64: piece.toString('base64') });
    } else parts.push(part);
    if (!endsLine) continue;

    const line = rowsStart ? Buffer.from(`${rowsStart}[]${ROWS_END}`) : Buffer.concat(parts);
    [parts, length] = [[], 0];
    if (countValues(line) > MOST_VALUES) throw new Error(`it has a line of more than ${MOST_VALUES} values`);
    yield line.toString();
  }
}
