import type { Usage } from '#prompts';

/** Dollars per million tokens, which is also millionths of a dollar per token. */
export interface TokenPrices {
  input: number;
  output: number;
  cacheRead: number;
}

export interface Price extends TokenPrices {
  /** What writing to the cache costs, as a multiple of `input`. By default it costs the same. */
  cacheWriteFactor?: { short: number; long: number };
  /** A prompt above this many tokens makes the whole call cost `factor` times as much. */
  longPrompt?: { tokens: number; factor: number };
  /** In millionths of a dollar. */
  perSearch?: number;
}

/** The owner's MODEL_PRICES, by model name. They take precedence over a provider's own. */
export type StatedPrices = ReadonlyMap<string, TokenPrices>;

export const toMicros = (usd: number): number => Math.round(usd * 1e6);
export const toUsd = (micros: number | bigint): number => Number(micros) / 1e6;
export const formatUsd = (usd: number): string => `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;

/** Each entry is `model=input/output`, or `model=input/output/cacheRead`. */
export function readStatedPrices(entries: string[]): StatedPrices {
  return new Map(
    entries.map((entry) => {
      const [model = '', figures = ''] = entry.split('=');
      const [input = 0, output = 0, cacheRead = input / 10] = figures.split('/').map(Number);
      return [model, { input, output, cacheRead }];
    }),
  );
}

/** The size of the whole prompt, cached or not. */
export function promptTokensIn({ inputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 }: Usage): number {
  return inputTokens + cacheReadTokens + cacheWriteTokens;
}

/** In millionths of a dollar, rounded up. */
export function costOf(price: Price, usage: Usage): number {
  const { cacheWriteFactor: { short, long } = { short: 1, long: 1 }, longPrompt, perSearch = 0 } = price;
  const { cacheReadTokens = 0, cacheWriteTokens = 0, longCacheWriteTokens = 0, searches = 0 } = usage;
  const input = usage.inputTokens + (cacheWriteTokens - longCacheWriteTokens) * short + longCacheWriteTokens * long;
  const forTokens = input * price.input + cacheReadTokens * price.cacheRead + usage.outputTokens * price.output;
  const factor = longPrompt && promptTokensIn(usage) > longPrompt.tokens ? longPrompt.factor : 1;
  return Math.ceil(forTokens * factor + searches * perSearch);
}
