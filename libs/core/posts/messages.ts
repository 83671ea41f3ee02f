import { z } from 'zod';
import { defineQueue } from '#bus';
import { Generation } from './generation.js';
import { Slot, Source } from './source.js';

/** An operation to run as whoever taps or replies. It is stored with the post, so its input cannot be forged. */
export const Action = z.object({ operation: z.string(), input: z.record(z.string(), z.unknown()) });
export type Action = z.infer<typeof Action>;

const Button = Action.extend({ label: z.string(), style: z.enum(['success', 'danger', 'primary']).optional() });
export type Button = z.infer<typeof Button>;

const Attachment = z.object({
  kind: z.enum(['photo', 'document']),
  name: z.string(),
  base64: z.string(),
  /** Who made it. By default, the post's source. */
  source: Source.optional(),
});

export const Content = z.object({
  /** Shown exactly as written, unless `markdown` is set, which is for a model's text. False once a person has edited that text. */
  text: z.string(),
  markdown: z.boolean().optional(),
  /** Plain lines around the text. They are kept when the text is rewritten. */
  header: z.string().optional(),
  footer: z.string().optional(),
  /** Someone to notify, on a last line. Without `userId` the label is an @handle. */
  mention: z.object({ label: z.string(), userId: z.string().optional() }).optional(),
  buttons: z.array(z.array(Button)).optional(),
  /** The operation that may handle a reply to this post. */
  onReply: Action.optional(),
  attachment: Attachment.optional(),
  /** Who wrote it, apart from its slots and quotations. Unless that is code or a trusted person, all of it is judged. */
  source: Source.optional(),
  /** Less trusted parts of the text. Each is judged before a group sees it. One that fails is withheld, and the rest of the post goes out. */
  slots: z.array(Slot).optional(),
  /** Words that the post shows as a member's own. They need no model: a group sees them with no live link or mention. */
  quotations: z.array(z.string()).optional(),
});
export type Content = z.infer<typeof Content>;

export const Outgoing = z.object({
  id: z.uuid(),
  bot: z.string(),
  chatId: z.int(),
  topic: z.int(),
  content: Content,
  turnId: z.uuid().optional(),
  replyTo: z.string().optional(),
  /** The tap that this answers. With `toast` the text is shown to the tapper alone, and nothing is posted. */
  tap: z.object({ id: z.string(), toast: z.boolean() }).optional(),
  /** The member whose request this answers, and whose share of the group's sends it uses. */
  answers: z.string().optional(),
  /** It may be posted in a group that is not admitted, as the answer to /disallow is. */
  anywhere: z.boolean().optional(),
  /** Replaces what the post with this id shows. */
  edit: z.boolean().optional(),
  /** For the fleet's own notice to a person: if this bot cannot reach them, another tries. */
  anyBot: z.boolean().optional(),
  /** Nobody asked for it, so it waits while its bot is paused, and needs approval if the bot is supervised. */
  unprompted: z.boolean().optional(),
  /** Epoch milliseconds after which it is too late to send. */
  expiresAt: z.number().optional(),
  /** Becomes part of the conversation's history when delivered. */
  remember: z.boolean().optional(),
  /** It stands in for a reply whose facts failed twice, so its turn ends as `unsupported`. */
  lastResort: z.boolean().optional(),
  /** A credential that is issued to the reader, in a private chat. It is shown above the text, and not stored once sent. */
  credential: z.string().optional(),
  /** The message ids of the parts that have already arrived. */
  delivered: z.array(z.string()).optional(),
});
export type Outgoing = z.infer<typeof Outgoing>;

const CarriesPost = z.object({ post: Outgoing });

/** The post in a draft, a send or a held post's approval. Undefined for anything else. */
export const postIn = (carrier: unknown): Outgoing | undefined => CarriesPost.safeParse(carrier).data?.post;

/** What the reader is shown. */
export function shownContent({ content, credential }: Outgoing): Content {
  return credential ? { ...content, header: credential } : content;
}

/** What a service hands to the guardrail: something that it wants to post. */
export const Draft = z.object({
  post: Outgoing,
  /** Present when a model wrote the text. Without it the text is a template. */
  generation: Generation.optional(),
  /** Once checked, the post goes to this kind of approval, as `{ ...payload, post }`. `given`: it has been approved. */
  approval: z
    .union([
      z.literal('given'),
      z.object({ kind: z.string().optional(), payload: z.record(z.string(), z.unknown()).optional() }),
    ])
    .optional(),
});
export type Draft = z.input<typeof Draft>;

export const DRAFTS = defineQueue<Draft>('draft', Draft);

/** What the guardrail hands to egress: a post that has passed its checks. */
export const Send = z.object({
  post: Outgoing,
  /** Stored just before a call to the channel. If a later attempt finds it set, that call's outcome is unknown. */
  sending: z.boolean().optional(),
});
export type Send = z.infer<typeof Send>;

export const SENDS = defineQueue('send', Send);
