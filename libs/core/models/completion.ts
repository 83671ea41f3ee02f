import type { z } from 'zod';
import type { ModelAnswer } from '#prompts';

export interface Completion extends ModelAnswer {
  /** The text blocks, joined. Empty after a refusal. */
  text: string;
  costUsd: number;
  /** Near a cap, fewer than the call asked for. */
  searchesAllowed: number;
}

export function textOf({ content, stopReason }: ModelAnswer): string {
  if (stopReason === 'refusal' || stopReason === 'schema_mismatch') return '';
  return content
    .map((block) => (block.type === 'text' ? block.text : ''))
    .join('')
    .trim();
}

/** The text, with an ellipsis if the model ran out of tokens. */
export function shownText({ text, stopReason }: Completion): string {
  return text && stopReason === 'token_limit' ? `${text}…` : text;
}

/** A kind of structured answer, for `Models.judge`. */
export interface Verdict<Shape> {
  schema: z.ZodType<Shape>;
}

export function defineVerdict<Shape>(schema: z.ZodType<Shape>): Verdict<Shape> {
  return { schema };
}

/** Undefined unless the answer is JSON that fits the schema. */
export function readVerdict<Shape>({ schema }: Verdict<Shape>, answer: ModelAnswer): Shape | undefined {
  try {
    return schema.safeParse(JSON.parse(textOf(answer))).data;
  } catch {
    return undefined;
  }
}
