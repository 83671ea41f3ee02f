import type { GrammyError } from 'grammy';

/** The error if it is Telegram's own answer, and undefined if no answer came. */
export function apiError(error: unknown): GrammyError | undefined {
  return error instanceof Error && error.name === 'GrammyError' ? (error as GrammyError) : undefined;
}

export const hasCode = (error: unknown, ...codes: number[]): boolean =>
  codes.includes(apiError(error)?.error_code ?? 0);

export const isBadToken = (error: unknown): boolean => hasCode(error, 401, 404);

/** Another program is polling with the same token, or a webhook is set. */
export const isConflict = (error: unknown): boolean => hasCode(error, 409);

export const isBadMarkup = (error: unknown): boolean =>
  hasCode(error, 400) && /entit(?:y|ies)|url/i.test(apiError(error)?.description ?? '');

const TOPIC_CLOSED = /message thread not found|TOPIC_(?:CLOSED|DELETED)/i;
const NO_ACCESS = /chat not found|not enough rights|no rights|CHAT_(?:WRITE_FORBIDDEN|RESTRICTED)/i;

/** Why Telegram refused a message, where the fleet can do something about it. */
export function causeOf({ error_code, description }: GrammyError): 'topic_closed' | 'no_access' | undefined {
  if (TOPIC_CLOSED.test(description)) return 'topic_closed';
  return error_code === 403 || NO_ACCESS.test(description) ? 'no_access' : undefined;
}
