import { z } from 'zod';
import type { Chat } from '#db';

/** A chat as its channel knows it. The fleet stores it when it is first seen. */
export type ChatRef = Pick<Chat, 'channel' | 'externalId' | 'kind' | 'title' | 'sandbox'>;

/** `id` is unique across channels. It is empty for an anonymous sender, who holds no role. */
const Person = z.object({
  id: z.string(),
  name: z.string(),
  surname: z.string().optional(),
  username: z.string().optional(),
});
export type Person = z.infer<typeof Person>;

/** What a message holds besides its text. */
const Extras = z.object({
  /** Somebody else wrote the text. */
  forwarded: z.boolean().optional(),
  photoId: z.string().optional(),
  /** An attached document. */
  file: z.object({ id: z.string(), name: z.string() }).optional(),
  /** The same for every item of an album. */
  album: z.string().optional(),
  /** Names an attachment that no bot can open, such as `voice message`. */
  unopened: z.string().optional(),
});
export type Extras = z.infer<typeof Extras>;

/** A message or a tap that is addressed to a bot. Only its channel can interpret the ids in it. */
export const IncomingMessage = Extras.extend({
  topic: z.int(),
  /** Not every message in a topic comes with its name. */
  topicName: z.string().optional(),
  /** Empty when the bot cannot reply to it. */
  messageId: z.string(),
  /** The channel's time of the message, in epoch milliseconds. */
  sentAt: z.number(),
  from: Person,
  via: z.enum(['mention', 'reply', 'dm', 'command', 'tap']),
  /** Without the bot's own @name and, for a command, without the command. */
  text: z.string(),
  command: z
    .object({
      name: z.string(),
      /** Set when the command names no bot. Every bot that sees the command gets the same value. */
      fingerprint: z.string().optional(),
    })
    .optional(),
  repliedTo: Extras.extend({
    messageId: z.string(),
    from: Person,
    isBot: z.boolean(),
    /** Written by the bot that this message is for. */
    isOwn: z.boolean(),
    text: z.string(),
  }).optional(),
  tap: z.object({ id: z.string(), data: z.string() }).optional(),
});
export type IncomingMessage = z.infer<typeof IncomingMessage>;

export interface MessageEvent {
  type: 'message';
  /** The same each time that the channel delivers this event, so that it is handled once. */
  key: string;
  chat: ChatRef;
  message: IncomingMessage;
  /** How long to wait before handling it, because related messages may still be arriving. */
  waitMs?: number;
}

/** The chat has a new id, as when a Telegram group becomes a supergroup. */
export interface ChatMovedEvent {
  type: 'chat_moved';
  chat: ChatRef;
  newId: string;
}

export type ChannelEvent = MessageEvent | ChatMovedEvent;

/** Stores one bot's events. A channel confirms them to its platform only after this has resolved. */
export type Inbox = (events: ChannelEvent[]) => Promise<void>;
