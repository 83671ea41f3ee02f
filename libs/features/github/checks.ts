import type { Octokit } from 'octokit';
import type { Address } from './connection.js';
import { GitHubRefusal, ignoring } from './failures.js';

const PAGE = { per_page: 100 };
const HARMLESS_CONCLUSIONS = new Set(['success', 'neutral', 'skipped']);

/** Check runs and commit statuses together, by name. */
export interface Checks {
  passed: string[];
  pending: string[];
  failed: string[];
  /** False when the credentials may not read them all, as with a fine-grained personal token. */
  isComplete: boolean;
}

export interface RequiredChecks {
  names: string[];
  /** False if more checks may be required than could be listed. */
  isComplete: boolean;
}

export async function readChecks({ rest, paginate }: Octokit, address: Address, sha: string): Promise<Checks> {
  const commit = { ...address, ref: sha, ...PAGE };
  const [runs, combined] = await Promise.all([
    paginate(rest.checks.listForRef, commit).catch(ignoring(403)),
    rest.repos.getCombinedStatusForRef(commit).catch(ignoring(403)),
  ]);
  const { statuses = [], total_count = 0 } = combined?.data ?? {};
  const isComplete = Boolean(runs && combined) && statuses.length >= total_count;
  const checks: Checks = { passed: [], pending: [], failed: [], isComplete };
  for (const { name, status, conclusion } of runs ?? []) {
    const hasPassed = HARMLESS_CONCLUSIONS.has(conclusion ?? '');
    checks[status !== 'completed' ? 'pending' : hasPassed ? 'passed' : 'failed'].push(name);
  }
  // Read each status, because the combined state is `pending` when there are no statuses at all.
  for (const { context, state } of statuses)
    checks[state === 'pending' ? 'pending' : state === 'success' ? 'passed' : 'failed'].push(context);
  return checks;
}

/** A private repository on the free plan has no rulesets, and GitHub says so with a 403. */
function unreadRules(error: unknown): never[] | undefined {
  const hasNone = error instanceof GitHubRefusal && /upgrade to github/i.test(error.message);
  return hasNone ? [] : ignoring(403, 404)(error);
}

/**
 * What branch protection and rulesets require. Protection is read from the branch itself, because its own endpoint
 * is for administrators only.
 */
export async function readRequiredChecks(
  { rest, paginate }: Octokit,
  address: Address,
  branch: string,
): Promise<RequiredChecks> {
  const [found, rules] = await Promise.all([
    rest.repos.getBranch({ ...address, branch }).catch(ignoring(403, 404)),
    paginate(rest.repos.getBranchRules, { ...address, branch, ...PAGE }).catch(unreadRules),
  ]);
  const protection = found?.data.protection?.required_status_checks;
  const byProtection = protection?.enforcement_level === 'off' ? [] : (protection?.contexts ?? []);
  const byRules = (rules ?? []).flatMap((rule) =>
    rule.type === 'required_status_checks' ? (rule.parameters?.required_status_checks ?? []) : [],
  );
  // These rules require checks without giving their names.
  const hasUnnamed = rules?.some(({ type }) => type === 'workflows' || type === 'code_scanning');
  return {
    names: [...new Set([...byProtection, ...byRules.map(({ context }) => context)])],
    isComplete: Boolean(found && rules) && !hasUnnamed,
  };
}
