import { redactSecrets } from '#secrets';

/** A setting or file that the operator must fix. The message names the place and the fix, and never the value. */
export class ConfigError extends Error {}

export type RefusalCode = 'invalid' | 'forbidden' | 'not_found' | 'conflict' | 'limited' | 'unavailable';

/** An expected "no". Its message is written for the person who asked, and asking again would not help. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code: RefusalCode = 'invalid',
  ) {
    super(message);
  }
}

/** Something that the work depends on is away. The work waits, and uses up no attempt. */
export class Outage extends Error {
  constructor(
    message: string,
    readonly retryAfterMs = 2000,
  ) {
    super(message);
  }
}

/** An error as one line that is safe to store and show. */
export function describeError(error: unknown): string {
  return redactSecrets(error instanceof Error ? error.message.trim() || error.name : String(error));
}

const NO_CONNECTION = new Set([
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'ENETUNREACH',
  'EHOSTUNREACH',
  'UND_ERR_CONNECT_TIMEOUT',
  'PROXY_FAILED',
  // How undici reports a proxy's 407 to plain HTTP.
  'UND_ERR_INVALID_ARG',
]);

/** True when a request surely did not arrive, so that sending it again cannot repeat it. */
export function neverConnected(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return false;
  const { code, cause, error: wrapped } = error as { code?: string; cause?: unknown; error?: unknown };
  return NO_CONNECTION.has(code ?? '') || neverConnected(cause ?? wrapped);
}
