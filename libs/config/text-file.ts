import { existsSync, readFileSync } from 'node:fs';
import { ConfigError } from './errors.js';

const LARGEST_BYTES = 1024 * 1024;

/** A file that the operator wrote, or undefined if there is none. */
export function readTextFile(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  try {
    const bytes = readFileSync(path);
    if (bytes.length > LARGEST_BYTES) throw new Error('it is larger than 1 MiB');
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const reason = error instanceof TypeError ? 'it is not UTF-8 text. Save it as UTF-8' : (error as Error).message;
    throw new ConfigError(`${path}: cannot be read: ${reason}.`);
  }
}
