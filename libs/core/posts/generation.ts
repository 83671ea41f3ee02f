import { z } from 'zod';
import { TIERS } from '#config';
import type { ModelMessage, TextBlock } from '#prompts';
import { Slot, Source } from './source.js';

/** A text that code gave the model to answer from. */
export const Evidence = z.object({
  text: z.string(),
  /** Who wrote it. Without a source it counts as a record, but cannot vouch for a wallet. */
  source: Source.optional(),
  /** What it is, for the judge: `research report`. */
  about: z.string().optional(),
  /** The parts of the text that come from a less trusted source. */
  slots: z.array(Slot).optional(),
});
export type Evidence = z.infer<typeof Evidence>;

/** One message of a conversation. The guardrail finds its writer's role from `userId`, which the bot's own lack. */
export const Said = z.object({
  text: z.string(),
  userId: z.string().optional(),
  name: z.string().optional(),
  forwarded: z.boolean().optional(),
});
export type Said = z.infer<typeof Said>;

/** How a model came to write a text: enough to judge it, and to ask for it again. */
export const Generation = z.object({
  tier: z.enum(TIERS),
  system: z.custom<TextBlock[]>(Array.isArray),
  /** Without tool calls or thinking, and ending on a user turn. The judge is shown the photos in them. */
  messages: z.custom<ModelMessage[]>(Array.isArray),
  /** What the text answers. */
  question: z.string(),
  /** The messages that the model saw, ending with the question. Empty if the question is the fleet's own request. */
  conversation: z.array(Said).optional(),
  /** Tool results, records, a summary's source. A string is evidence that names no source. */
  evidence: z.array(z.union([z.string(), Evidence])),
  /** The text proposes something, so only what it states as fact needs evidence. */
  proposal: z.boolean().optional(),
  /** The question is the asker's own words in conversation, so an insight may be learned from it. */
  teaches: z.boolean().optional(),
  /** The word limit. A longer text is rewritten. */
  mostWords: z.int().optional(),
  /** Links were removed from the text, and must also be removed from a rewrite. */
  linkFree: z.boolean().optional(),
  /** The member who asked. Only a silenced reply to a member counts toward the breaker. */
  askerId: z.string().optional(),
  pool: z.enum(['chat', 'work']).default('chat'),
});
export type Generation = z.input<typeof Generation>;
