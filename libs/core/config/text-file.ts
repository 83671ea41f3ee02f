import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ConfigError } from '#errors';
import { decodeText } from '#text';

const LARGEST_BYTES = 1024 * 1024;

/** Reads a file that the operator wrote, and normalises its line endings. Undefined if the file does not exist. */
export function readTextFile(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.size > LARGEST_BYTES) throw new Error('it is larger than 1 MiB');
    const text = decodeText(readFileSync(path));
    if (text.includes('\0')) throw new Error('it is not plain text. Save it as UTF-8');
    return text.replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new ConfigError(`${path}: cannot be read: ${(error as Error).message}.`);
  }
}

/** Replaces a file atomically. Only this user can read it. */
export function writePrivateFile(path: string, content: string | Buffer): void {
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, content, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
