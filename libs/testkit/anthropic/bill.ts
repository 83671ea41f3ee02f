import type Anthropic from '@anthropic-ai/sdk';

/** Dollars per million tokens: in, out, and read from the cache. Kept apart from the product's table, to check it. */
const RATES: Record<string, [input: number, output: number, cacheRead: number]> = {
  'claude-haiku-4-5': [1, 5, 0.1],
  'claude-sonnet-4-6': [3, 15, 0.3],
  'claude-opus-4-7': [5, 25, 0.5],
  'claude-haiku-5-5': [0.1, 0.5, 0.01],
  'claude-sonnet-5-5': [2, 10, 0.1],
  'claude-sonnet-5-6': [2, 10, 0.1],
  'claude-opus-5-5': [4, 20, 0.2],
  'claude-opus-5-6': [4, 20, 0.2],
};

/** In dollars. */
export function costOf(model: string, usage: Partial<Anthropic.Usage>): number {
  const [input, output, cacheRead] = RATES[model] ?? [0, 0, 0];
  const plain = usage.input_tokens ?? 0;
  const written = usage.cache_creation_input_tokens ?? 0;
  const read = usage.cache_read_input_tokens ?? 0;
  const forAnHour = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const micros =
    (plain + written * 1.25 + forAnHour * 0.75) * input + read * cacheRead + (usage.output_tokens ?? 0) * output;
  const surcharge = model === 'claude-haiku-5-5' && plain + written + read > 100_000 ? 5 : 1;
  return (micros * surcharge) / 1e6 + (usage.server_tool_use?.web_search_requests ?? 0) / 100;
}

/** A search result whose encrypted content is `tokens:5000` is billed as that many whenever it is sent back. */
export function pageTokensIn(json: string): number {
  return [...json.matchAll(/"encrypted_content":"tokens:(\d+)"/g)].reduce((sum, [, count]) => sum + Number(count), 0);
}
