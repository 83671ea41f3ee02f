import type { z } from 'zod';
import type { BotContext } from '#bots';
import type { Tier } from '#config';
import type { Content, Generation } from '#posts';

/** Text that a skill adds to a persona's prompt. */
export interface PromptContext {
  text: string;
  /** Holds other people's words, so a write that the model then asks for needs the asker's tap. */
  quotesOthers?: boolean;
  /** Changes within a day, so it goes after the cached prefix. */
  volatile?: boolean;
  /** A reply may state its figures, dates and links as true. A string limits that to a part of the text. */
  evidence?: boolean | string;
  /** The reply uses this tier instead of the bot's usual one. */
  tier?: Tier;
}

/** A text that a model wrote, and what led to it. */
export interface ModelDraft {
  text: string;
  generation: Generation;
  context: BotContext;
  turnId?: string;
}

export interface DraftToCheck extends ModelDraft {
  /** What counts as true so far. */
  evidence: string[];
  /** Answers with `evidence` and what every skill's `evidence` hook finds. It costs queries, so call it only in doubt. */
  lookUpEvidence(): Promise<string[]>;
  /** All that people said in the conversation that the model saw. */
  membersWords(): string;
}

/** Why a draft may not be posted. The model gets one chance to write it again. */
export interface Objection {
  /** Completes "That draft was not posted, because…". */
  reason: string;
  /** Added to the request to write it again. */
  advice?: string;
  /** Posted if the second draft meets this objection. `verdict` is for the trace, and the breaker counts nothing. */
  fallback?: { verdict: string; content: Content };
}

export interface EvidenceQuery {
  /** The draft, then its question, then the bot's previous reply. */
  subject: string;
  /** Answer only with what may be used in this chat. */
  context: BotContext;
  turnId?: string;
}

export interface ToneQuestion<Answer = unknown> {
  /** Follows the tone check's own instructions. */
  instructions: string;
  /** Its fields are added to the verdict. */
  answer: z.ZodObject & z.ZodType<Answer>;
  /** Runs for each verdict on a draft, whether it passes or not. It must be safe to repeat. */
  onAnswer(answer: Answer, draft: ModelDraft): Promise<void>;
}

export function defineToneQuestion<Answer>(question: ToneQuestion<Answer>): ToneQuestion {
  return question;
}
