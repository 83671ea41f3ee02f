import type { Item } from '#portal/api';

type Line = Item<'GET spend'>;
export type Grouping = 'bot' | 'purpose' | 'model';

const DAY_MS = 86_400_000;

export const totalOf = (lines: Line[]) => lines.reduce((sum, { usd }) => sum + usd, 0);

/** Largest first. */
export function sharesOf(lines: Line[], by: Grouping) {
  return [...new Set(lines.map((line) => line[by]))]
    .map((name) => {
      const own = lines.filter((line) => line[by] === name);
      return { name, usd: totalOf(own), calls: own.reduce((sum, { calls }) => sum + calls, 0) };
    })
    .toSorted((a, b) => b.usd - a.usd);
}

/** The fleet's days are plain dates. Counting them in UTC keeps the browser's own zone out of it. */
export function daysUpTo(today: string, count: number): string[] {
  const dayAt = (index: number) => new Date(Date.parse(today) - (count - 1 - index) * DAY_MS);
  return Array.from({ length: count }, (_, index) => dayAt(index).toISOString().slice(0, 10));
}

export const formatDay = (day: string) =>
  new Date(day).toLocaleDateString('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });
