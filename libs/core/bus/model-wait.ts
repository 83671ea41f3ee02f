import { AsyncLocalStorage } from 'node:async_hooks';
import { Outage } from '#errors';
import type { Delivery } from './delivery.js';

/** How long a model's call may hold up its lane. */
const PATIENCE_MS = 8000;
const BEHIND_RETRY_MS = 250;

/** The message in hand. A job is never here: its lane is a lock, which nothing may pass. */
export const currentMessage = new AsyncLocalStorage<Delivery>();

/**
 * Makes a model's call for the message in hand. If the model is away or slow, the message steps aside, and later ones
 * in its lane pass it. One of those that turns out to need a model too steps aside behind it, so replies stay in order.
 */
export async function waitForModel<Result>(call: () => Promise<Result>): Promise<Result> {
  const delivery = currentMessage.getStore();
  if (!delivery) return call();
  // If the write fails, the next outage or timeout makes it again.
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
