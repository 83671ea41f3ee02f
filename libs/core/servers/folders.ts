import { statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';

/**
 * Identifies a folder. The id stays the same when the folder is moved or reached through a link, but a copy has
 * another.
 */
export function folderId(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

/** If running as root, switches to the user who owns the home, who could not otherwise open the files that we write. */
export function becomeOwnerOf(home: string): void {
  if (process.getuid?.() !== 0) return;
  const owner = ['data/postgres', 'data', '']
    .map((path) => statSync(join(home, path), { throwIfNoEntry: false }))
    .find(Boolean);
  if (!owner || owner.uid === 0) return;
  process.setgroups?.([owner.gid]);
  process.setgid?.(owner.gid);
  process.setuid?.(owner.uid);
  Object.assign(process.env, { FLEET_HOME: home, HOME: loginFolder() ?? home });
  process.stderr.write(`Running as user ${owner.uid}, who owns ${home}.\n`);
}

function loginFolder(): string | undefined {
  try {
    return userInfo().homedir;
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return undefined;
  }
}
