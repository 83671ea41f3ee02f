import { statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';

/** The same for a folder that was moved or is reached through a link, and different for a copy. */
export function folderId(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

/** Makes a root process the user who owns the home, since that user could not open files that root writes there. */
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
