import type { Checks, RequiredChecks } from '#features/github';
import { listed } from '../cards.js';

const UNREADABLE = 'Some checks cannot be read with these credentials: use a GitHub App or a classic token.';

const naming = (label: string, names: string[]) => (names.length > 0 ? `${label}: ${listed(names)}.` : '');
const sentences = (...parts: string[]) => parts.filter(Boolean).join(' ');

/** `stop` cancels the approved merge. `ask` lets the owner choose whether to merge despite the failing checks. */
export type Verdict = { next: 'stop' | 'ask' | 'wait'; reason: string } | { next: 'merge' };

interface Circumstances {
  isDraft: boolean;
  /** The failing checks that the owner has agreed to merge past. */
  despite: string[];
}

function objectionTo({ failed, pending, isComplete }: Checks): string {
  return sentences(
    naming('Checks failing', failed),
    naming('Checks still running', pending),
    isComplete ? '' : UNREADABLE,
  );
}

export function describeChecks(checks: Checks): string {
  return objectionTo(checks) || naming('Checks passed', checks.passed) || 'It has no checks.';
}

export function judgeChecks(checks: Checks, required: RequiredChecks, { isDraft, despite }: Circumstances): Verdict {
  const { passed, pending, failed } = checks;
  const objection = objectionTo(checks);
  const stop = (...more: string[]): Verdict => ({ next: 'stop', reason: sentences(objection, ...more) });
  const again = 'Approve it again when they pass.';
  if (!checks.isComplete) return stop();

  const blocking = failed.filter((name) => required.names.includes(name));
  if (blocking.length > 0) return stop(naming('The repository requires', blocking), again);
  if (failed.length > 0 && !required.isComplete) return stop('I cannot tell whether they are required.', again);
  if (pending.length > 0) return isDraft ? stop(again) : { next: 'wait', reason: objection };

  // A required check may be one that only starts once the pull request has left draft.
  const missing = required.names.filter((name) => !passed.includes(name));
  if (missing.length > 0 && !isDraft) return { next: 'wait', reason: naming('Required checks not started', missing) };
  if (failed.every((name) => despite.includes(name))) return { next: 'merge' };
  return { next: 'ask', reason: `${objection} The repository does not require them, so you can merge it anyway.` };
}
