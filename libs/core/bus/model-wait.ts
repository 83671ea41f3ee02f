import { Outage } from '#errors';
import type { Delivery } from './delivery.js';

/** How long a model's call may hold up its lane. */
const PATIENCE_MS = 8000;
const BEHIND_RETRY_MS = 250;

/**
 * The messages that are being handled, by signal and by turn, which is how a model call finds its own. Jobs are never
 * listed, because they use lanes as locks and must not step aside. AsyncLocalStorage would slow every promise.
 */
const inHand = new Map<AbortSignal | string, Delivery>();

export async function whileHandling<Result>(delivery: Delivery, handle: () => Promise<Result>): Promise<Result> {
  const { turnId } = delivery.lease;
  // A turn's card can be in hand beside the turn's own message, which came first.
  const keys = turnId && !inHand.has(turnId) ? [delivery.signal, turnId] : [delivery.signal];
  for (const key of keys) inHand.set(key, delivery);
  try {
    return await handle();
  } finally {
    for (const key of keys) inHand.delete(key);
  }
}

/**
 * Calls a model for a message. If the model is down or slow, the message steps aside so that later ones in
 * its lane can pass. A later message that also needs a model steps aside behind it, so replies stay in order.
 */
export async function waitForModel<Result>(
  { signal, turnId = '' }: { signal?: AbortSignal; turnId?: string },
  call: () => Promise<Result>,
): Promise<Result> {
  const delivery = inHand.get(signal ?? turnId);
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
