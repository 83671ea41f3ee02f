import { Refusal } from '#errors';

/** A source could not be read. The message never repeats a web address, which may be a secret. */
export class FetchFailed extends Refusal {
  constructor(
    message: string,
    /** How long the server asked to be left alone. */
    readonly retryAfterMs = 0,
  ) {
    super(message, 'unavailable');
  }
}
