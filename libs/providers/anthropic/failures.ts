import { APIError } from '@anthropic-ai/sdk';
import { describeError, neverConnected, Outage, Refusal } from '#errors';
import { type Failure, needsOwner } from '#models';
import { clip } from '#text';

const LONGEST_RETRY_MS = 60_000;

type StatusError = APIError<number, Headers>;

/** Classifies a failure by its status, type and code. The wording of messages changes, so it is not relied on. */
export function readFailure(cause: unknown, model: string): Failure {
  const said = clip(describeError(cause), 300);
  // No status: the connection failed or timed out, or a stream broke or reported an error after it began.
  if (!(cause instanceof APIError) || cause.status === undefined) {
    return { error: new Outage(`The model service did not answer: ${said}`), maybeBilled: !neverConnected(cause) };
  }

  const failed = cause as StatusError;
  const { status, headers } = failed;
  if (status === 413) return { error: new Refusal('That is too large for the model to read.'), maybeBilled: false };
  if ((status >= 500 || [408, 409, 429].includes(status)) && !isAboutBilling(failed)) {
    const retryMs = Number(headers.get('retry-after')) * 1000 || 1000 + Math.random() * 2000;
    return {
      error: new Outage(`The model service is busy (${status}).`, Math.min(retryMs, LONGEST_RETRY_MS)),
      maybeBilled: mayHaveRun(failed),
    };
  }
  return { ...needsOwner(problemBehind(failed, model), said), maybeBilled: false };
}

function isAboutBilling({ status, type, errorCode }: StatusError): boolean {
  return status === 402 || type === 'billing_error' || Boolean(errorCode?.endsWith('spend_limit_reached'));
}

/** Anthropic does not bill a request that it reports as failed. After a gateway's timeout, nobody knows. */
function mayHaveRun({ status, type }: StatusError): boolean {
  if (type === 'timeout_error' || status === 408) return true;
  if (status === 500) return type === null;
  return status > 500 && status !== 503 && status !== 529;
}

function problemBehind(error: StatusError, model: string): string {
  if (isAboutBilling(error)) return 'the Anthropic account is out of credit, or has reached its spending limit';
  if (error.status === 401 || error.status === 403) return 'Anthropic refuses ANTHROPIC_API_KEY';
  if (error.status === 404) return `Anthropic does not know the model ${model}, or the workspace`;
  // A spending limit that the owner set, and a missing workspace id, are both a plain 400.
  return `Anthropic refused the request (${error.status})`;
}
