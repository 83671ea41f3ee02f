import type { Chat, InlineKeyboardButton, Message, MessageEntity, Update, User } from 'grammy/types';
import { until } from '../until.js';

export interface FakeBot {
  name: string;
  token: string;
  user: User & { username: string };
  /** Under privacy mode, plain mentions do not arrive. */
  privacy: boolean;
  webhook?: { url: string; secret?: string };
  menu: { command: string; description: string }[];
  /** Served until a poll confirms them. */
  pending: Update[];
  lastUpdateId: number;
  wake?(reason: 'update' | 'conflict'): void;
}

/** A message that a bot posted, as it stands after any edits. */
export interface BotMessage {
  bot: FakeBot;
  id: number;
  text: string;
  entities: MessageEntity[];
  buttons: InlineKeyboardButton.CallbackButton[];
  topic?: number;
  replyTo?: number;
  file?: { kind: string; name: string; bytes: Buffer };
  /** Every text that it has shown. */
  versions: string[];
  /** From `performance.now()`. */
  at: number;
}

export interface SayOptions {
  topic?: number;
  replyTo?: BotMessage | Message;
  /** Overrides any field of the message. */
  extra?: Partial<Message>;
}

export interface Network {
  deliver(bot: FakeBot, update: Omit<Update, 'update_id'>): Update;
  /** What each tap was answered with. */
  toasts: Map<string, string>;
  /** The time as Telegram gives it, in epoch seconds. */
  date(): number;
}

let lastUserId = 50_000;
let lastTapId = 0;

export function person(firstName = 'Ada', id = ++lastUserId): User {
  return { id, is_bot: false, first_name: firstName, username: `user${id}` };
}

/** A chat, driven as its members would drive it. */
export class FakeChat {
  readonly messages: BotMessage[] = [];
  /** A bot cannot write first in a private chat. */
  started = false;
  upgradedTo?: FakeChat;
  private readonly lastIds = new Map<FakeBot | undefined, number>();

  constructor(
    private readonly network: Network,
    readonly chat: Chat,
    readonly bots: FakeBot[],
  ) {}

  get id(): number {
    return this.chat.id;
  }

  get texts(): string[] {
    return this.messages.map(({ text }) => text);
  }

  /** Only a supergroup numbers its messages the same for every bot. */
  nextMessageId(bot: FakeBot): number {
    const counter = this.chat.type === 'supergroup' ? undefined : bot;
    const id = (this.lastIds.get(counter) ?? (counter ? (bot.user.id % 100) * 1000 : 0)) + 1;
    this.lastIds.set(counter, id);
    return id;
  }

  /** Sends a member's message to each bot that would get it. `@zao-stock` stands for that bot's username. */
  say(from: User, written: string, { topic, replyTo, extra }: SayOptions = {}): Message {
    this.started = true;
    const text = this.bots.reduce(
      (all, bot) => all.replace(new RegExp(`@${bot.name}(?![\\w-])`, 'g'), `@${bot.user.username}`),
      written,
    );
    const entities = [...text.matchAll(/(?<!\S)(?:@\w+|\/\w+(?:@\w+)?)/g)].map((match): MessageEntity => ({
      type: match[0].startsWith('@') ? 'mention' : 'bot_command',
      offset: match.index,
      length: match[0].length,
    }));
    const topicStart = topic
      ? {
          message_id: topic,
          date: this.network.date(),
          chat: this.chat,
          forum_topic_created: { name: `Topic ${topic}`, icon_color: 0 },
        }
      : undefined;
    const parent = replyTo && 'versions' in replyTo ? this.asMessage(replyTo) : (replyTo ?? topicStart);
    const threading = topic
      ? { message_thread_id: topic, is_topic_message: true }
      : { message_thread_id: parent?.message_id };
    const base = {
      from,
      chat: this.chat,
      date: this.network.date(),
      text,
      entities,
      reply_to_message: parent,
      ...threading,
      ...extra,
    };

    let sharedId: number | undefined;
    const copies = this.bots.map((bot) => {
      const id = this.chat.type === 'supergroup' ? (sharedId ??= this.nextMessageId(bot)) : this.nextMessageId(bot);
      const message = { message_id: id, ...base } as Message;
      if (this.reaches(bot, message)) this.network.deliver(bot, { message } as Update);
      return message;
    });
    return copies[0] as Message;
  }

  /** Says it, and answers with the next thing that a bot posts here. */
  ask(from: User, written: string, options?: SayOptions): Promise<BotMessage> {
    const count = this.messages.length;
    this.say(from, written, options);
    return until(() => this.messages[count], `an answer to "${written.slice(0, 80)}"`);
  }

  /** The latest message that shows these words, once there is one. */
  waitFor(words: string | RegExp): Promise<BotMessage> {
    const shows = ({ text }: BotMessage) => (typeof words === 'string' ? text.includes(words) : words.test(text));
    return until(() => this.messages.findLast(shows), `a message with ${String(words)}`).catch((error: unknown) => {
      throw new Error(`${String(error)}. The chat shows: ${JSON.stringify(this.texts.slice(-5))}`);
    });
  }

  /** Taps a button, by its label or as it once was, and answers with the toast. */
  async tap(from: User, message: BotMessage, which: string | InlineKeyboardButton.CallbackButton): Promise<string> {
    const button = typeof which === 'string' ? message.buttons.find(({ text }) => text === which) : which;
    if (!button)
      throw new Error(`The message has no such button, only: ${message.buttons.map(({ text }) => text).join(', ')}`);
    const id = String(++lastTapId);
    const callback_query = {
      id,
      from,
      chat_instance: String(this.id),
      data: button.callback_data,
      message: this.asMessage(message),
    };
    this.network.deliver(message.bot, { callback_query });
    await until(() => this.network.toasts.has(id), 'the tap to be answered');
    return this.network.toasts.get(id) ?? '';
  }

  asMessage({ id, bot, text, topic }: BotMessage): Message {
    return {
      message_id: id,
      from: bot.user,
      chat: this.chat,
      date: this.network.date(),
      text,
      message_thread_id: topic,
      is_topic_message: topic ? true : undefined,
    };
  }

  private reaches(bot: FakeBot, { text = '', reply_to_message }: Message): boolean {
    if (!bot.privacy || this.chat.type === 'private' || reply_to_message?.from?.id === bot.user.id) return true;
    const command = /^\/\w+(?:@(\w+))?/.exec(text);
    return command !== null && (command[1] ? command[1] === bot.user.username : this.messages.at(-1)?.bot === bot);
  }
}
