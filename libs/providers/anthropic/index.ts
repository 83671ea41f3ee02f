export { readAnswer, readUsage } from './answer.js';
export { AnthropicProvider } from './anthropic.provider.js';
export { fromAnthropic } from './blocks.js';
export { readFailure } from './failures.js';
export { sendError, statusOf } from './relay.js';
export { isMessagesRoute, meteredCall, RelayedRequest, worstRelayedUsage } from './relayed-request.js';
export type { MeteredCall } from './relayed-request.js';
