import { AsyncLocalStorage } from 'node:async_hooks';
import { Outage } from '#errors';
import type { Delivery } from './delivery.js';

/** How long a model's call may hold up its lane. */
const PATIENCE_MS = 8000;
const BEHIND_RETRY_MS = 250;

/** The message that is being handled. It is unset in a job, because jobs use lanes as locks and must never step aside. */
export const currentMessage = new AsyncLocalStorage<Delivery>();

/**
 * Calls a model for the current message. If the model is down or slow, the message steps aside so that later ones in
 * its lane can pass. A later message that also needs a model steps aside behind it, so replies stay in order.
 */
export async function waitForModel<Result>(call: () => Promise<Result>): Promise<Result> {
  const delivery = currentMessage.getStore();
  if (!delivery) return call();
  // If stepping aside fails here, the next outage or timeout tries it again.
  const timer = setTimeout(() => void delivery.stepAside().catch(() => undefined), PATIENCE_MS);
  try {
    if (delivery.lease.overtaking) throw new Outage('An earlier message is waiting for the model.', BEHIND_RETRY_MS);
    return await call();
  } catch (error) {
    if (error instanceof Outage && !delivery.signal.aborted) await delivery.stepAside();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
