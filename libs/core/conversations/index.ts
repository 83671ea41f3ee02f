export { Albums } from './albums.js';
export { readUpdate } from './read-update.js';
export type { Addressed, BotAccount } from './read-update.js';
export { traceStep, TURN_OUTCOMES } from './trace.js';
export type { Step, TurnOutcome } from './trace.js';
export { Turns } from './turns.js';
export { isStale, Request, requestsOf, Update, UPDATES } from './messages.js';
export { TURNS_LIFECYCLE } from './lifecycle.js';
export { ConversationsModule } from './conversations.module.js';
