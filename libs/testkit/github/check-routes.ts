import { GitHubError } from './fake-repo.js';
import type { Routes } from './route.js';

/** A commit's checks, and which of them a branch requires. */
export const CHECK_ROUTES: Routes = {
  'GET /commits/*/check-runs': ({ repo, param, page }) => {
    const runs = (repo.checks.get(param) ?? []).filter(({ isStatus }) => !isStatus);
    const check_runs = page(runs).map(({ name, result }) =>
      result === 'pending'
        ? { name, status: 'in_progress', conclusion: null }
        : { name, status: 'completed', conclusion: result },
    );
    return { total_count: runs.length, check_runs };
  },
  'GET /commits/*/status': ({ repo, param, page }) => {
    const all = (repo.checks.get(param) ?? []).filter(({ isStatus }) => isStatus);
    const worst = ['failure', 'pending', 'success'].find((state) => all.some(({ result }) => result === state));
    const statuses = page(all).map(({ name, result }) => ({ context: name, state: result }));
    return { state: worst ?? 'pending', total_count: all.length, statuses };
  },

  'GET /branches/*': ({ repo, param: name }) => {
    if (!repo.headOf(name)) throw new GitHubError(404, 'Branch not found');
    const contexts = name === 'main' ? repo.required.byProtection : [];
    const enabled = contexts.length > 0;
    const required_status_checks = { enforcement_level: enabled ? 'non_admins' : 'off', contexts };
    return { name, protected: enabled, protection: { enabled, required_status_checks } };
  },
  'GET /rules/branches/*': ({ repo, param: name, page }) =>
    page(name === 'main' ? repo.required.byRuleset : []).map((context) => ({
      type: 'required_status_checks',
      parameters: { required_status_checks: [{ context }], strict_required_status_checks_policy: false },
    })),
};
