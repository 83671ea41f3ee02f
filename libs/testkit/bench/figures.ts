export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** What it must reach: `{ atMost }` or `{ atLeast }`. */
  goal?: { atMost: number } | { atLeast: number };
}

export const isMet = ({ value, goal }: Figure): boolean =>
  !goal || ('atMost' in goal ? value <= goal.atMost : value >= goal.atLeast);

function line(figure: Figure): string {
  const { name, value, unit, goal } = figure;
  const bound = goal && ('atMost' in goal ? `≤ ${goal.atMost}` : `≥ ${goal.atLeast}`);
  const verdict = bound ? `  goal ${bound}: ${isMet(figure) ? 'met' : 'MISSED'}` : '';
  const shown = Number.isInteger(value) ? value : Number(value.toPrecision(3));
  return `  ${name.padEnd(64)} ${String(shown).padStart(8)} ${unit}${verdict}`;
}

export const report = (title: string, figures: Figure[]): string => [title, ...figures.map(line)].join('\n');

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
