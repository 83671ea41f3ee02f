import type { BotConfig } from '#config';
import type { Chat } from '#db';
import type { ChatRef, Extras, Inbox, IncomingMessage } from './incoming.js';
import type { OutgoingMessage, SendOptions, SendResult } from './outgoing.js';

export interface MenuItem {
  command: string;
  description: string;
}

export interface WebhookRequest {
  headers: Record<string, string | string[] | undefined>;
  body: unknown;
}

/**
 * A platform on which people talk to the bots. The ids of messages, people, chats and files are the channel's own:
 * the rest of the fleet stores and compares them, and never looks inside.
 */
export interface Channel {
  /** Stored with each of its chats. */
  readonly name: string;
  /** Readers are shown the stored post itself, so it must hold all that they should see. */
  readonly showsStoredPosts: boolean;

  /**
   * The chat that a reference names, or undefined if the reference is another channel's. A person's id names their
   * private chat, and `<channel>:<id>` names any chat.
   */
  chatFor(reference: string): ChatRef | undefined;
  /** Whether the bot can send and receive here. */
  hasAccount(bot: BotConfig): boolean;
  /** The bot's own id as a person, if it has an account. A sandbox has no real accounts, and leaves this out. */
  accountIdOf?(bot: BotConfig): string | undefined;
  /** Undefined if the platform does not answer. */
  isMember(bot: BotConfig, chat: Chat): Promise<boolean | undefined>;
  /** Whether the bot may write to this private chat. Throws an Outage if the platform does not answer. */
  canReach(bot: BotConfig, chat: ChatRef): Promise<boolean>;
  /** Whether a message in this chat has the same id for every bot. */
  sharesMessageIds(chat: Chat): boolean;

  /** Starts receiving the bot's events, until the signal aborts. It retries its own failures. */
  listen?(bot: BotConfig, inbox: Inbox, signal: AbortSignal): Promise<void>;
  /** Handles `POST /<channel>/<bot>`. It throws an HTTP error for a request that is not the platform's. */
  receiveWebhook?(bot: BotConfig, request: WebhookRequest, inbox: Inbox): Promise<void>;
  setMenu?(bot: BotConfig, menu: MenuItem[]): Promise<void>;

  /** Whether the message belongs to an album, and another of its items gets the answer. */
  isAnsweredWithAlbum(bot: BotConfig, message: IncomingMessage): Promise<boolean>;
  /** The file ids of a message's photo and of the others in its album. */
  photosOf(bot: BotConfig, message: Extras): Promise<string[]>;
  /** Undefined if the file is gone. Throws an Outage if the platform does not answer. */
  download(bot: BotConfig, fileId: string): Promise<Buffer | undefined>;

  /** Posts or edits a message. Throws an Outage when a rate limit makes it wait. Only egress may call this. */
  send(bot: BotConfig, chat: Chat, message: OutgoingMessage, options: SendOptions): Promise<SendResult>;
  /** Sends plain text at once, using neither Postgres nor Redis. Throws unless it arrived. */
  sendAlarm?(bot: BotConfig, chat: ChatRef, text: string): Promise<void>;
  /** Acknowledges a tap, and shows the toast to the tapper alone. It never throws. */
  answerTap(bot: BotConfig, tapId: string, toast?: string): Promise<void>;
  /** Shows that the bot is writing, until the returned function is called. */
  startTyping(bot: BotConfig, chat: Chat, topic: number): () => void;
}
