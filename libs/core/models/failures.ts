import { ModelUnavailable } from './errors.js';

/** A call whose answer is lost may have been billed, so it is made this many times at most. */
export const MOST_LOST_ANSWERS = 3;

/** What a failed request means for the work, the ledger and the owner. */
export interface Failure {
  /** An `Outage` makes the work wait and try again. A `Refusal` is shown to the asker. */
  error: Error;
  /** The model may have run, so the call's worst case is booked. */
  maybeBilled: boolean;
  /** The message for the owner, when only the owner can fix the problem. */
  alert?: string;
}

/** The asker is told the problem, and the owner the detail too. */
export function needsOwner(problem: string, detail: string): Omit<Failure, 'maybeBilled'> {
  return {
    error: new ModelUnavailable(`I can't answer for now: ${problem}. The owner has been told.`),
    alert: `Model calls are failing: ${problem}.\n${detail}`,
  };
}

/** The failure that ends a call's retries. */
export function lostTooOften({ error }: Failure): Failure {
  const problem = `the model's answer was lost ${MOST_LOST_ANSWERS} times in a row`;
  const detail = `Each try may have been billed, and was booked at its worst case. ${error.message}`;
  return { ...needsOwner(problem, detail), maybeBilled: true };
}
