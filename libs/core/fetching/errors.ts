import { Refusal } from '#errors';

/** A source could not be read. The message never repeats a web address, which may be a secret. */
export class FetchFailed extends Refusal {
  constructor(
    message: string,
    /** How long the server asked us to wait before trying again. */
    readonly retryAfterMs = 0,
  ) {
    super(message, 'unavailable');
  }
}
