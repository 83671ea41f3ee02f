import { listed } from '#features/coding';
import type { Checks } from '#github';

const UNREADABLE = 'Some checks cannot be read with these credentials: use a GitHub App or a classic token.';

/** What about the checks stands in the way of a merge. */
export function objectionTo({ failed, pending, isComplete }: Checks): string | undefined {
  const objections = [
    failed.length > 0 && `Checks failing: ${listed(failed)}.`,
    pending.length > 0 && `Checks still running: ${listed(pending)}.`,
    !isComplete && UNREADABLE,
  ];
  return objections.filter(Boolean).join(' ') || undefined;
}

export function describeChecks(checks: Checks): string {
  return (
    objectionTo(checks) ?? (checks.passed.length > 0 ? `Checks passed: ${listed(checks.passed)}.` : 'It has no checks.')
  );
}
