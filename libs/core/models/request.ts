import type Anthropic from '@anthropic-ai/sdk';
import type { Tier } from '#config';
import type { Spender } from './ledger.js';
import type { Price } from './prices.js';
import type { Size } from './worst-case.js';

/** Thinking counts toward `maxTokens`, hence the headroom. */
export const TIER_DEFAULTS: Record<Tier, { maxTokens: number; timeoutMs: number }> = {
  fast: { maxTokens: 512, timeoutMs: 15_000 },
  voice: { maxTokens: 3072, timeoutMs: 60_000 },
  deep: { maxTokens: 4096, timeoutMs: 120_000 },
};

/** Near a cap, a text of no stated length gets fewer tokens, down to this: a little thinking and a chat reply. */
const LEAST_TOKENS = 768;

export interface Call extends Spender {
  tier: Tier;
  system: string | Anthropic.TextBlockParam[];
  messages: Anthropic.MessageParam[];
  tools?: Anthropic.Tool[];
  toolChoice?: Anthropic.ToolChoice;
  maxTokens?: number;
  effort?: 'low' | 'medium' | 'high';
  timeoutMs?: number;
  /** The owner asked for it, and it posts nothing, so a pause or an open breaker does not stop it. */
  evenIfResting?: boolean;
  /** Either lets the model search so many times, or lets it read the results in `messages`, of at most this size. */
  web?: { searches: number } | { pageTokens: number };
}

export interface Plan {
  call: Call;
  model: string;
  price: Price;
  format: Anthropic.JSONOutputFormat | undefined;
}

const thinks = ({ call, price }: Plan) => price.thinking === 'always' || Boolean(price.thinking && call.effort);

/** The size that a call asks for, and the least that is still of use. */
export function sizesOf(plan: Plan): { full: Size; least: Size } {
  const { tier, web, maxTokens: stated } = plan.call;
  const maxTokens = stated ?? TIER_DEFAULTS[thinks(plan) && tier === 'fast' ? 'voice' : tier].maxTokens;
  const searches = web && 'searches' in web ? web.searches : 0;
  const leastTokens = plan.format || stated ? maxTokens : Math.min(maxTokens, LEAST_TOKENS);
  return { full: { maxTokens, searches }, least: { maxTokens: leastTokens, searches: Math.min(searches, 1) } };
}

export function buildRequest(plan: Plan, { maxTokens, searches }: Size): Anthropic.MessageCreateParamsNonStreaming {
  const { call, model, price, format } = plan;
  const { system, messages, effort, web } = call;
  const { thinking } = price;
  const tools = web ? [webSearch(searches)] : call.tools;
  const tool_choice = web && searches === 0 ? { type: 'none' as const } : call.toolChoice;
  const output_config = { ...(format && { format }), ...(thinks(plan) && { effort: effort ?? 'low' }) };
  return {
    model,
    max_tokens: maxTokens,
    system,
    messages,
    ...(tools?.length && { tools, tool_choice }),
    ...(thinking && thinking !== 'always' && !thinks(plan) && { thinking: { type: thinking } }),
    ...((format || thinks(plan)) && { output_config }),
  };
}

/** A call that only reads earlier results must still declare the tool, and the API takes no limit below one. */
function webSearch(searches: number): Anthropic.ToolUnion {
  const max_uses = Math.max(searches, 1);
  return { type: 'web_search_20260318', name: 'web_search', max_uses, allowed_callers: ['direct'] };
}
