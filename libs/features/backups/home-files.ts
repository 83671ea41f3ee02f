import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { readEnvFile, withSettings, writePrivateFile } from '#config';
import { decodeText } from '#text';
import type { EntryOf } from './archive.js';

const LARGEST_BYTES = 16 * 2 ** 20;
/** Not backed up: the servers' data, the coding agent's workspaces, and other backups. */
const NOT_CARRIED = /^(?:data|checkouts|backups)$|\.fleet-backup|(?:^|\/)(?:\.git|node_modules)$/;
/** These settings name the old home's servers, which the restored fleet must never reach. */
const SERVER_KEYS = ['DATABASE_URL', 'REDIS_URL'];

/** The operator's files, by their paths in the home. Links are followed, unless they would form a loop. */
export function listHome(home: string, folder = '', above: string[] = []): { path: string; isTooLarge: boolean }[] {
  if (!existsSync(home)) return [];
  const real = join(realpathSync(join(home, folder)), '/');
  if (above.some((parent) => parent.startsWith(real))) return [];
  return readdirSync(join(home, folder)).flatMap((name) => {
    const path = join(folder, name);
    const stats = NOT_CARRIED.test(path) ? undefined : statSync(join(home, path), { throwIfNoEntry: false });
    if (stats?.isDirectory()) return listHome(home, path, [...above, real]);
    return stats?.isFile() ? [{ path, isTooLarge: stats.size > LARGEST_BYTES }] : [];
  });
}

/** Merges the backup's settings with the new home's, which take precedence. */
function mergeEnv(backedUp: string, path: string): Buffer {
  const cleared = Object.fromEntries(SERVER_KEYS.filter((key) => key in parse(backedUp)).map((key) => [key, '']));
  return Buffer.from(withSettings(backedUp, { ...cleared, ...readEnvFile(path) }));
}

/** Writes the files, and returns the paths where the files that they replaced were kept. */
export function restoreFiles(home: string, files: EntryOf<'file'>[]): string[] {
  return files.flatMap(({ path, base64 }) => {
    const target = join(home, path);
    const bytes = Buffer.from(base64, 'base64');
    const content = path === '.env' ? mergeEnv(decodeText(bytes).replace(/\r\n?/g, '\n'), target) : bytes;
    const displaced = existsSync(target) && path !== '.env' ? readFileSync(target) : content;
    const isDisplacing = !displaced.equals(content);
    if (isDisplacing) writePrivateFile(`${target}.before-restore`, displaced);
    writePrivateFile(target, content);
    return isDisplacing ? [`${target}.before-restore`] : [];
  });
}
