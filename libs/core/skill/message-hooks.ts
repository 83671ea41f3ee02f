import type { DateTime } from 'luxon';
import type { z } from 'zod';
import type { Audience, BotContext } from '#bots';
import type { Tier } from '#config';
import type { Grounds } from '#models';
import type { Content, Generation, Outgoing } from '#posts';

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
  /** The message that it answers. */
  replyTo?: string;
}

export interface DraftToCheck {
  content: Content;
  grounds: Grounds;
  /** In the fleet's zone. */
  now: DateTime;
}

/** What code can tell about a draft before the judge reads it. */
export interface DraftCheck {
  /** The draft as it may be posted. */
  text: string;
  /** Values that may not be posted. The model gets one chance to write the draft without them. */
  stopped: string[];
  /** Values that no evidence gives. The judge decides about them. */
  doubted: string[];
  /** The escalation topic that they belong to, such as `money`. */
  topic?: string;
}

/** A question that a bot could not answer, because the facts of both its drafts failed. */
export interface UnsupportedReply {
  turnId: string;
  question: string;
  askerId?: string;
  /** With the asker's roles. */
  context: BotContext;
  /** Says where to answer: its `chatId`, `topic` and `replyTo`. Its text failed the checks, and must not be shown. */
  post: Outgoing;
  /** The escalation topic that it seems to belong to, such as `money`. The bot may have no rule for it. */
  topic?: string;
}

export interface SearchQuery {
  text: string;
  /** The stems of its words, without common ones, for `stemsAmong` and `bestPassage`. */
  stems: string[];
  /** Answer only with what `mayUse` allows here. */
  audience: Audience;
}

/** Something that a skill's own data says. It is shown beside the curated entries, and counts as text from outside. */
export interface FoundPassage {
  /** Our own words for where it is from, such as `Research report 7`. */
  citation: string;
  /** Our own words on how far to trust it. */
  caution: string;
  text: string;
}

/** A question that a persona passed on with its `escalate` tool, or for which /ask found nothing. */
export interface OpenQuestion {
  turnId: string;
  question: string;
  cause: 'escalated' | 'not_in_graph';
  /** The message that an answer should reply to. */
  replyTo?: string;
  /** The escalation topic. */
  topic?: string;
}

export interface EvidenceQuery {
  /** The draft, then its question, then the bot's previous reply. */
  subject: string;
  /** Answer only with what may be used in this chat. */
  context: BotContext;
  turnId?: string;
}

export interface ToneQuestion<Answer = unknown> {
  /** Follows the judge's own instructions. */
  instructions: string;
  /** Its fields are added to the verdict. */
  answer: z.ZodObject & z.ZodType<Answer>;
  /** Runs for each verdict on a draft, whether it passes or not. It must be safe to repeat. */
  onAnswer(answer: Answer, draft: ModelDraft): Promise<void>;
}

export function defineToneQuestion<Answer>(question: ToneQuestion<Answer>): ToneQuestion {
  return question;
}
