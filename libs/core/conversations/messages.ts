import { z } from 'zod';
import { defineQueue, type Queue } from '#bus';
import { IncomingMessage } from '#channel';
import type { BotConfig, Service } from '#config';
import { MINUTE_MS } from '#time';

/** What ingress hands to the classifier: a message or tap that is addressed to a bot, with its secrets removed. */
export const Update = IncomingMessage.extend({
  turnId: z.uuid(),
  bot: z.string(),
  chatId: z.int(),
  /** The kind of secret that was taken out of the text, or of the message replied to. */
  redacted: z.string().optional(),
  repliedTo: IncomingMessage.shape.repliedTo
    .unwrap()
    .extend({
      /** Why its text is not shown to a model. */
      withheld: z.string().optional(),
    })
    .optional(),
  /** Set by the classifier: the answer may be posted in a group that is not admitted. */
  anywhere: z.boolean().optional(),
});
export type Update = z.infer<typeof Update>;

export const UPDATES = defineQueue('update', Update);

/** What the classifier hands on: an allowed update, and what to do with it. */
export const Request = z.object({
  update: Update,
  /** Without one, the persona replies. */
  action: z
    .union([
      /** A typed command, whose operation parses `args`. */
      z.object({ operation: z.string(), args: z.string() }),
      /** A tap or a reply to a card, whose input was stored with the post. */
      z.object({ operation: z.string(), input: z.record(z.string(), z.unknown()) }),
      /** The classifier's own notice to the sender, such as a refusal. */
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
