import type { Tier } from '#config';
import type { Spender } from './caps.js';
import type { Limits, Model, ModelRequest } from './provider.js';

/** Generous, because thinking counts toward `maxTokens`. */
export const TIER_DEFAULTS: Record<Tier, { maxTokens: number; timeoutMs: number }> = {
  fast: { maxTokens: 512, timeoutMs: 15_000 },
  voice: { maxTokens: 3072, timeoutMs: 60_000 },
  deep: { maxTokens: 4096, timeoutMs: 120_000 },
};

/** Near a cap, a call without `maxTokens` gets fewer tokens, down to this: enough for a little thinking and a reply. */
const LEAST_TOKENS = 768;

/** What a caller asks of a model, and who pays for it. */
export interface Call extends Spender, Omit<ModelRequest, 'schema'> {
  tier: Tier;
  maxTokens?: number;
  timeoutMs?: number;
  /** Runs even while the bot is paused or its breaker is open. For the owner's requests that post nothing. */
  evenIfResting?: boolean;
}

/** The limits that a call asks for, and the lowest with which it is still useful. */
export function limitsOf(
  call: Pick<Call, 'tier' | 'maxTokens'> & ModelRequest,
  model: Model,
): { wanted: Limits; least: Limits } {
  const { tier, web, schema, maxTokens: stated } = call;
  const maxTokens = stated ?? TIER_DEFAULTS[model.thinks(call) && tier === 'fast' ? 'voice' : tier].maxTokens;
  const searches = web && 'searches' in web ? web.searches : 0;
  const leastTokens = schema || stated ? maxTokens : Math.min(maxTokens, LEAST_TOKENS);
  return { wanted: { maxTokens, searches }, least: { maxTokens: leastTokens, searches: Math.min(searches, 1) } };
}

/** Lowers the limits until they fit: searches first, and then tokens. `least` is known to fit. */
export function lowerToFit(wanted: Limits, least: Limits, fits: (limits: Limits) => boolean): Limits {
  const limits = { ...wanted };
  while (!fits(limits)) {
    if (limits.searches > least.searches) limits.searches--;
    else limits.maxTokens--;
  }
  return limits;
}
