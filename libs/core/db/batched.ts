import { isDatabaseOutage } from './outage.js';

const LARGEST_BATCH = 500;

interface Waiter<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Group commit: calls that arrive while a statement is running share the next one. If none is running, a call starts at
 * once. `run` returns one result for each item, in order.
 */
export function batched<Item, Result>(run: (items: Item[]) => Promise<Result[]>): (item: Item) => Promise<Result> {
  const waiting: Waiter<Item, Result>[] = [];
  let draining = false;

  async function settle(batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await run(batch.map(({ item }) => item));
      batch.forEach((waiter, index) => waiter.resolve(results[index] as Result));
    } catch (error) {
      if (batch.length === 1 || isDatabaseOutage(error)) return batch.forEach((waiter) => waiter.reject(error));
      // One bad item must not fail the others.
      for (const waiter of batch) await settle([waiter]);
    }
  }

  async function drain(): Promise<void> {
    while (waiting.length > 0) await settle(waiting.splice(0, LARGEST_BATCH));
    draining = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (draining) return;
      draining = true;
      setImmediate(() => void drain());
    });
}
