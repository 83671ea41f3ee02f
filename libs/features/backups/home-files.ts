import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { readEnvFile, withSettings, writePrivateFile } from '#config';
import type { EntryOf } from './archive.js';

const LARGEST_BYTES = 16 * 2 ** 20;
/** The servers' own files, and other backups. */
const NOT_CARRIED = /^(?:data|backups)$|\.fleet-backup|(?:^|\/)\.git$/;
/** They name the old home's servers, which the restored fleet must never reach. */
const SERVER_KEYS = ['DATABASE_URL', 'REDIS_URL'];

/** The operator's files, by their paths in the home. */
export function listHome(home: string, folder = ''): { path: string; isTooLarge: boolean }[] {
  if (!existsSync(home)) return [];
  return readdirSync(join(home, folder)).flatMap((name) => {
    const path = join(folder, name);
    const stats = NOT_CARRIED.test(path) ? undefined : statSync(join(home, path), { throwIfNoEntry: false });
    if (stats?.isDirectory()) return listHome(home, path);
    return stats?.isFile() ? [{ path, isTooLarge: stats.size > LARGEST_BYTES }] : [];
  });
}

/** The backup's settings, under those that the new home already has. */
function mergeEnv(backedUp: string, path: string): Buffer {
  const cleared = Object.fromEntries(SERVER_KEYS.filter((key) => key in parse(backedUp)).map((key) => [key, '']));
  return Buffer.from(withSettings(backedUp, { ...cleared, ...readEnvFile(path) }));
}

/** Writes the files, and answers with the paths under which those that they displaced were kept. */
export function restoreFiles(home: string, files: EntryOf<'file'>[]): string[] {
  return files.flatMap(({ path, base64 }) => {
    const target = join(home, path);
    const bytes = Buffer.from(base64, 'base64');
    const content = path === '.env' ? mergeEnv(new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n'), target) : bytes;
    const displaced = existsSync(target) && path !== '.env' ? readFileSync(target) : content;
    const isDisplacing = !displaced.equals(content);
    if (isDisplacing) writePrivateFile(`${target}.before-restore`, displaced);
    writePrivateFile(target, content);
    return isDisplacing ? [`${target}.before-restore`] : [];
  });
}
