import type { RequestError } from 'octokit';
import { describeError, Outage, Refusal } from '#errors';
import { clip } from '#text';
import { HOUR_MS, MINUTE_MS } from '#time';

/** GitHub understood the request and said no. */
export class GitHubRefusal extends Refusal {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message, status === 404 ? 'not_found' : status === 401 || status === 403 ? 'unavailable' : 'conflict');
  }
}

export class RateLimited extends Outage {
  constructor(waitMs: number) {
    super("GitHub's rate limit has been reached.", Math.min(Math.max(waitMs, 1000), HOUR_MS));
  }
}

/** Turns a failed request into an Outage or a Refusal. Octokit's own error is dropped, because it holds the token. */
export function readFailure(cause: unknown): Error {
  if (cause instanceof Refusal || cause instanceof Outage) return cause;
  const { status, response } = cause as Partial<RequestError>;
  const said = clip(describeError(cause).replace(/ - https:\S+$/, ''), 300);
  if (!response || !status || status >= 500) return new Outage(`GitHub did not answer: ${said}`);

  const { 'retry-after': seconds, 'x-ratelimit-remaining': left, 'x-ratelimit-reset': resetAt } = response.headers;
  if (status === 403 || status === 429) {
    if (seconds) return new RateLimited(Number(seconds) * 1000 || MINUTE_MS);
    if (left === '0' && resetAt) return new RateLimited(Number(resetAt) * 1000 - Date.now());
    if (status === 429 || /rate limit/i.test(said)) return new RateLimited(MINUTE_MS);
  }
  if (status === 401) {
    const fix = 'The owner needs to check GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY.';
    return new GitHubRefusal(`GitHub refuses our credentials. ${fix}`, status);
  }
  return new GitHubRefusal(`GitHub said: ${said}`, status);
}

/** For `.catch`: turns refusals with these statuses into undefined, and rethrows the rest. */
export function ignoring(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof GitHubRefusal && statuses.includes(error.status)) return undefined;
    throw error;
  };
}
