import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

function nearestPackage(folder: string): string {
  return existsSync(join(folder, 'package.json')) ? folder : nearestPackage(dirname(folder));
}

/** Where the shipped bots and the migrations are. */
export const PACKAGE_ROOT = nearestPackage(dirname(fileURLToPath(import.meta.url)));

export function homeFolder(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env['FLEET_HOME'] || join(homedir(), '.zao-fleet'));
}
