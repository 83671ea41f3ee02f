import type { Price, StatedPrices } from '#models';

/** A model's price and what it can do. */
export interface Spec extends Price {
  /** The context window in tokens, where it is under a million. */
  window?: number;
  /** How to ask for the least thinking. Absent where thinking is off unless asked for. */
  thinking?: 'disabled' | 'between_tools' | 'always';
}

const SPECS = new Map(
  Object.entries<Spec>({
    'claude-haiku-4-5': { input: 1, output: 5, cacheRead: 0.1, window: 200_000 },
    'claude-sonnet-4-6': { input: 3, output: 15, cacheRead: 0.3 },
    'claude-opus-4-7': { input: 5, output: 25, cacheRead: 0.5 },
    'claude-haiku-5-5': {
      input: 0.1,
      output: 0.5,
      cacheRead: 0.01,
      thinking: 'disabled',
      longPrompt: { tokens: 100_000, factor: 5 },
    },
    'claude-sonnet-5-5': { input: 2, output: 10, cacheRead: 0.1, thinking: 'between_tools' },
    'claude-sonnet-5-6': { input: 2, output: 10, cacheRead: 0.1, thinking: 'always' },
    'claude-opus-5-5': { input: 4, output: 20, cacheRead: 0.2, thinking: 'always' },
    'claude-opus-5-6': { input: 4, output: 20, cacheRead: 0.2, thinking: 'always' },
  }),
);

/** These are the same for every model. */
const SURCHARGES = { cacheWriteFactor: { short: 1.25, long: 2 }, perSearch: 10_000 };

/** A name that ends in a date falls back to the name without it. */
export function specOf(model: string, statedPrices: StatedPrices): Spec | undefined {
  const find = (name: string) => {
    const [shipped, stated] = [SPECS.get(name), statedPrices.get(name)];
    return stated ? { ...shipped, ...stated } : shipped;
  };
  const spec = find(model) ?? find(model.replace(/-\d{8}$/, ''));
  return spec && { ...SURCHARGES, ...spec };
}
