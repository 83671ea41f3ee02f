import { setTimeout as sleep } from 'node:timers/promises';

type Falsy = undefined | null | false | 0 | '';

/** Polls until `probe` returns something truthy, and returns that. */
export async function until<Value>(
  probe: () => Value | Falsy | Promise<Value | Falsy>,
  what = String(probe),
  timeoutMs = 30_000,
): Promise<Value> {
  const deadline = performance.now() + timeoutMs;
  for (let waitMs = 5; performance.now() < deadline; waitMs = Math.min(waitMs + 5, 50)) {
    const value = await probe();
    if (value) return value;
    await sleep(waitMs);
  }
  throw new Error(`Timed out waiting for ${what}`);
}
