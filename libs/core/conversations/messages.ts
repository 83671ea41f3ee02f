import { z } from 'zod';
import { defineQueue, type Queue } from '#bus';
import type { BotConfig, Service } from '#config';
import { MINUTE_MS } from '#time';

/** `id` is empty for an anonymous admin or a channel, who hold no role. */
const Person = z.object({ id: z.string(), name: z.string(), username: z.string().optional() });

/** What a message holds besides its words. */
const carried = {
  /** The words are somebody else's. */
  forwarded: z.boolean().optional(),
  photoId: z.string().optional(),
  /** The same for every item of an album. */
  album: z.string().optional(),
  /** Something that no bot can open, such as `voice message`. */
  unopened: z.string().optional(),
};

/** The first message: something addressed to a bot, with its secrets removed. */
export const Update = z.object({
  turnId: z.uuid(),
  bot: z.string(),
  chatId: z.int(),
  topic: z.int(),
  messageId: z.int(),
  /** Telegram's time of the message, in epoch milliseconds. */
  sentAt: z.number(),
  from: Person,
  via: z.enum(['mention', 'reply', 'dm', 'command', 'tap']),
  /** Without the bot's own @name and, for a command, without the command. */
  text: z.string(),
  /** The kind of secret that was taken out of the text, or of the message replied to. */
  redacted: z.string().optional(),
  ...carried,
  command: z
    .object({
      name: z.string(),
      /** Set when the command names no bot: the same for every bot that sees it. */
      fingerprint: z.string().optional(),
    })
    .optional(),
  repliedTo: z
    .object({
      messageId: z.int(),
      from: Person,
      isBot: z.boolean(),
      /** Written by the bot that this update is for. */
      isOwn: z.boolean(),
      text: z.string(),
      /** Why its text was taken out, on the way to a model. */
      withheld: z.string().optional(),
      ...carried,
    })
    .optional(),
  tap: z.object({ id: z.string(), data: z.string() }).optional(),
  /** Set by the classifier: the answer may be posted in a group that is not admitted. */
  anywhere: z.boolean().optional(),
});
export type Update = z.infer<typeof Update>;

export const UPDATES = defineQueue('update', Update);

/** The second message: an allowed update, and what to do with it. */
export const Request = z.object({
  update: Update,
  /** Without one, the persona replies. */
  action: z
    .union([
      /** A typed command, whose operation parses `args`. */
      z.object({ operation: z.string(), args: z.string() }),
      /** A tap or a reply to a card, whose input was stored with the post. */
      z.object({ operation: z.string(), input: z.record(z.string(), z.unknown()) }),
      /** The classifier's own word to the sender, such as a refusal. */
      z.object({ notice: z.string() }),
    ])
    .optional(),
  /** The bot that passed this question on. It is passed on once at most. */
  handedOverBy: z.string().optional(),
});
export type Request = z.infer<typeof Request>;

export function requestsOf(host: Service): Queue<Request> {
  return defineQueue(`request.${host}`, Request);
}

/** When a message has waited too long for a model to be worth an answer. */
export function staleAt({ sentAt }: Pick<Update, 'sentAt'>, bot: BotConfig): Date {
  return new Date(sentAt + bot.triggers.limits.max_age_minutes * MINUTE_MS);
}

export function isStale(update: Pick<Update, 'sentAt'>, bot: BotConfig): boolean {
  return staleAt(update, bot) < new Date();
}
