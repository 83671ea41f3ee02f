export { blankRejections, deleteRejectionsOf } from './rejection-erasure.js';
export { Bots } from './bots.js';
export { Breaker } from './breaker.js';
export {
  chatsById,
  findChatAt,
  getChat,
  isPlaygroundChat,
  playgroundChatIds,
  teamChatIds,
} from './chat-lookups.js';
export { Chats, conversationLane } from './chats.js';
export type { Place } from './chats.js';
export { hasFleet, replacedIsSameFleet } from './fleet-identity.js';
export { forbiddenPhraseIn } from './forbidden-phrases.js';
export { Limits } from './limits.js';
export type { LimitVerdict } from './limits.js';
export { GRANTED_ROLES, People, PLAYGROUND_MEMBER, PLAYGROUND_OWNER } from './people.js';
export type { Role } from './people.js';
export { personaFacts } from './persona-facts.js';
export { Personas } from './personas.js';
export { BOTS_PRESET } from './preset.js';
export { isPrivateChat, mayUse, scopeOf } from './scope.js';
export type { Audience, Scope } from './scope.js';
export { isAllowedChat, BotContexts } from './bot-context.js';
export type { BotContext } from './bot-context.js';
export { isSpendUnknown, markSpendKnown, markSpendUnknown } from './unknown-spend.js';
export { BOTS_LIFECYCLE } from './lifecycle.js';
export { BotsModule } from './bots.module.js';
