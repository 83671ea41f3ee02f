export { messageEvent, tapEvent } from './events.js';
export type { QuotedLine } from './events.js';
export { PlaygroundChannel } from './playground.channel.js';
export { addressOf, botAsPerson, chatOf, Seat } from './rooms.js';
