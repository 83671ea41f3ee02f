export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** What it must reach: `{ atMost }` or `{ atLeast }`. */
  goal?: { atMost: number } | { atLeast: number };
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)] ?? Number.NaN;
}

/** Milliseconds for each of `count` runs, one after another. */
export async function timeEach(count: number, run: (index: number) => PromiseLike<unknown>): Promise<number[]> {
  const times: number[] = [];
  for (let index = 0; index < count; index++) {
    const startedAt = performance.now();
    await run(index);
    times.push(performance.now() - startedAt);
  }
  return times;
}
