import { Refusal } from '#errors';

/** A cap leaves no room for the call. The message says when it resets. */
export class OverBudget extends Refusal {
  constructor(message: string) {
    super(message, 'limited');
  }
}

/** No call can succeed until the owner changes a setting. */
export class ModelUnavailable extends Refusal {
  constructor(message: string) {
    super(message, 'unavailable');
  }
}

/** The bot is paused, or its breaker is open. */
export class BotResting extends Refusal {
  constructor() {
    super("I'm read-only until the owner resumes me. Commands still work: see /help.", 'unavailable');
  }
}

/** Not a Refusal, so the work is retried: a second attempt often gives a valid verdict. */
export class MalformedVerdict extends Error {}
