import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';

const MIB = 2 ** 20;
const LONGEST_LINE_MIB = 64;
const MOST_VALUES = 200_000;
const UNPACKED = { mib: 256, times: 100 };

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
  // The loop meets any failure of the pipeline.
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

/** The lines of a gzipped file of JSON lines, within limits that a small heap can bear. */
export async function* readLines(path: string): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let length = 0;
  for await (const chunk of unpack(path)) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE as number, start) + 1 || chunk.length;
      parts.push(chunk.subarray(start, end));
      length += end - start;
      start = end;
      if (length > LONGEST_LINE_MIB * MIB) throw new Error(`it has a line of more than ${LONGEST_LINE_MIB} MiB`);
      if (chunk[end - 1] !== NEWLINE) continue;
      const line = Buffer.concat(parts);
      [parts, length] = [[], 0];
      if (countValues(line) > MOST_VALUES) throw new Error(`it has a line of more than ${MOST_VALUES} values`);
      yield line.toString();
    }
  }
}
