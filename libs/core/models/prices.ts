import type Anthropic from '@anthropic-ai/sdk';
import { Injectable } from '@nestjs/common';
import { Settings } from '#config';
import { ModelUnavailable } from './errors.js';

/** Dollars per million tokens, which is also millionths of a dollar per token. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  /** A prompt above this many tokens costs `factor` times as much. */
  longPrompt?: { tokens: number; factor: number };
  /** The context window in tokens, where it is under a million. */
  window?: number;
  /** How to ask for the least thinking. Absent where thinking is off unless asked for. */
  thinking?: 'disabled' | 'between_tools' | 'always';
}

const TABLE: Record<string, Price> = {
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
};

const CACHE_WRITE = { minutes: 1.25, hour: 2 };
const SEARCH_MICROS = 10_000;

export const toMicros = (usd: number): number => Math.round(usd * 1e6);
export const toUsd = (micros: number | bigint): number => Number(micros) / 1e6;
export const formatUsd = (usd: number): string => `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;

export type Usage = Pick<Anthropic.Usage, 'input_tokens' | 'output_tokens'> & Partial<Anthropic.Usage>;

/** In millionths of a dollar, rounded up. */
export function costOf(price: Price, usage: Usage): number {
  const read = usage.cache_read_input_tokens ?? 0;
  const written = usage.cache_creation_input_tokens ?? 0;
  const writtenForAnHour = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const input =
    usage.input_tokens + (written - writtenForAnHour) * CACHE_WRITE.minutes + writtenForAnHour * CACHE_WRITE.hour;
  const tokens = input * price.input + read * price.cacheRead + usage.output_tokens * price.output;
  const { longPrompt } = price;
  const factor = longPrompt && usage.input_tokens + read + written > longPrompt.tokens ? longPrompt.factor : 1;
  return Math.ceil(tokens * factor + (usage.server_tool_use?.web_search_requests ?? 0) * SEARCH_MICROS);
}

/** The one price table: the shipped prices, under those in MODEL_PRICES. */
@Injectable()
export class Prices {
  private readonly table = new Map(Object.entries(TABLE));

  constructor(settings: Settings) {
    for (const entry of settings.values.MODEL_PRICES) {
      const [model = '', figures = ''] = entry.split('=');
      const [input = 0, output = 0, cacheRead = input / 10] = figures.split('/').map(Number);
      this.table.set(model, { ...this.table.get(model), input, output, cacheRead });
    }
  }

  find(model: string): Price | undefined {
    return this.table.get(model) ?? this.table.get(model.replace(/-\d{8}$/, ''));
  }

  /** Refuses a model without a price, since no cap could hold for it. */
  of(model: string): Price {
    const price = this.find(model);
    if (price) return price;
    throw new ModelUnavailable(
      `The model ${model} has no price. The owner needs to set MODEL_PRICES=${model}=<input>/<output>, in dollars per million tokens.`,
    );
  }

  /** In dollars. */
  cost(model: string, usage: Usage): number {
    return toUsd(costOf(this.of(model), usage));
  }
}
