export { asData, imageBlock } from './data.js';
export { BotResting, MalformedVerdict, ModelUnavailable, OverBudget } from './errors.js';
export { localDay, Ledger } from './ledger.js';
export type { Hold, Spender } from './ledger.js';
export { defineVerdict, Models } from './models.js';
export type { Call, Completion, Verdict } from './models.js';
export { personaPrompt } from './persona-prompt.js';
export { TONE, tonePrompt } from './tone.js';
export { formatUsd, Prices, toMicros, toUsd } from './prices.js';
