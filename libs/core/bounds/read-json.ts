import { checkJson, OutOfBounds } from './bounds.js';

const LARGEST_MIB = 20;
const MOST_VALUES = 200_000;

/** Reads an outside service's JSON. Unlike `response.json()`, it refuses a body that could exhaust memory. */
export async function readJson(response: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > LARGEST_MIB * 2 ** 20) throw new OutOfBounds(`The answer is larger than ${LARGEST_MIB} MiB.`);
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  checkJson(text, MOST_VALUES);
  return JSON.parse(text);
}
