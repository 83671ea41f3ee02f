import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Finding, findingsFor } from '#config';
import { describeError } from '#errors';
import { Sandbox } from './agent/sandbox.js';
import type { CodingSettings } from './coding-settings.js';
import { git } from './runs/git.js';

async function checkTools(fleetHome: string, { limits }: CodingSettings): Promise<void> {
  const { signal } = new AbortController();
  const folder = await mkdtemp(join(tmpdir(), 'fleet-doctor-'));
  try {
    await new Sandbox({ workspace: folder, home: folder, tmp: folder }, fleetHome, limits).check(signal);
    await git(['--version'], { cwd: folder, signal });
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function attempt(check: string, passed: string, probe: () => Promise<unknown>): Promise<Finding> {
  const { ok, fail } = findingsFor('DEVZ_REPO', check);
  try {
    await probe();
    return ok(passed);
  } catch (error) {
    return fail(describeError(error));
  }
}

/** Checks that a coding task could start on this machine. It checks nothing if no repository is set. */
export function diagnoseCoding(settings: CodingSettings, fleetHome: string): Promise<Finding[]> {
  const { DEVZ_REPO: repo, DEVZ_RUNNER: runner } = settings.values;
  if (!repo) return Promise.resolve([]);
  return Promise.all([
    attempt('access', `GitHub shows ${repo} to our credentials.`, () => settings.repository().describe()),
    ...(runner === 'agent-sdk'
      ? [attempt('sandbox', 'The sandbox and git work.', () => checkTools(fleetHome, settings))]
      : []),
  ]);
}
