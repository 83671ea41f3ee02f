import { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { clip, describeError, neverConnected, Outage } from '#config';
import { ModelUnavailable } from './errors.js';

const LONGEST_RETRY_MS = 60_000;

export interface Failure {
  error: Error;
  /** The request may have run, so its estimate is booked. */
  maybeBilled: boolean;
  /** Set when only the owner can mend it. */
  alert?: string;
}

/** What a failed request means for the work, the ledger and the owner. */
export function readFailure(cause: unknown, model: string): Failure {
  const said = clip(describeError(cause), 300);
  if (!(cause instanceof APIError) || cause instanceof APIConnectionError || cause.status === undefined) {
    return { error: new Outage(`The model service did not answer: ${said}`), maybeBilled: !neverConnected(cause) };
  }

  const { status, headers } = cause as APIError<number, Headers>;
  const needsOwner = (problem: string): Failure => ({
    error: new ModelUnavailable(`I can't answer for now: ${problem}. The owner has been told.`),
    maybeBilled: false,
    alert: `Model calls are failing: ${problem}.\n${said}`,
  });
  if (/spend_limit|usage limit|credit balance/i.test(JSON.stringify(cause.error ?? ''))) {
    return needsOwner('the Anthropic account has reached its spending limit');
  }
  if (status === 401 || status === 403) return needsOwner('Anthropic refuses ANTHROPIC_API_KEY');
  if (status === 404) return needsOwner(`Anthropic does not know the model ${model}`);
  if (status >= 500 || [408, 409, 429].includes(status)) {
    const retryMs = Number(headers.get('retry-after')) * 1000 || 1000 + Math.random() * 2000;
    return {
      error: new Outage(`The model service is busy (${status}).`, Math.min(retryMs, LONGEST_RETRY_MS)),
      maybeBilled: false,
    };
  }
  return { error: new Error(`The model service refused the request: ${said}`), maybeBilled: false };
}
