export { readAddressing } from './addressing.js';
export type { Channel, MenuItem, WebhookRequest } from './channel.js';
export { ChannelModule } from './channel.module.js';
export { Channels } from './channels.js';
export { IncomingMessage } from './incoming.js';
export type { ChannelEvent, ChatMovedEvent, ChatRef, Extras, Inbox, MessageEvent, Person } from './incoming.js';
export { OverShare } from './outgoing.js';
export type { Entity, OutgoingMessage, RichText, SendOptions, SendResult, Share, Style } from './outgoing.js';
export type { ChannelClass, ChannelSetup, FleetToCheck, SecretQuestion } from './setup.js';
