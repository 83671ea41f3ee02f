export type { TurnMessage } from './turn-erasure.js';
export {
  botTextsInTurns,
  erasedTurnsAmong,
  guardFromErasure,
  peopleWhoQuoted,
  redactMessage,
  turnsAround,
  turnsErasedSinceBackup,
  turnsFromFirstOf,
  turnsOlderThan,
  turnsToForget,
} from './turn-erasure.js';
export {
  asJustSent,
  changeOutcome,
  clearHistory,
  dropFromHistory,
  markDeliveryUnknown,
  pruneUpdateKeys,
  rewriteReply,
} from './turn-changes.js';
export {
  Trace,
  answeredSince,
  botsAddressedIn,
  countRateLimited,
  countTurnsByOutcome,
  findTurn,
  lastSeen,
  latestSurname,
  listTurns,
  repliesAfter,
  stepsOf,
  turnsById,
} from './turn-queries.js';
export { withoutSecrets } from './redaction.js';
export { traceStep, TURN_OUTCOMES } from './trace.js';
export type { Step, TurnOutcome } from './trace.js';
export { Turns } from './turns.js';
export type { PastTurn } from './turns.js';
export { isStale, Request, requestsOf, Update, UPDATES } from './messages.js';
export { TURNS_LIFECYCLE } from './lifecycle.js';
export { ConversationsModule } from './conversations.module.js';
