import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** For tests: runs one of these tools on a project that consists of the given files. */
export function checkProject(tool: string, files: Record<string, string>): { status: number | null; faults: string[] } {
  const root = mkdtempSync(join(tmpdir(), `${tool}-`));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const { status, stderr } = spawnSync(process.execPath, [`dist/tools/${tool}.js`, root], { encoding: 'utf8' });
  rmSync(root, { recursive: true });
  return { status, faults: stderr.split('\n').filter(Boolean) };
}
