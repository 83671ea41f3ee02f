import type { AnswerBlock } from './messages.js';

export type StopReason =
  | 'done'
  | 'tool_calls'
  | 'token_limit'
  | 'context_full'
  | 'refusal'
  /** The provider could not make the answer fit the schema. */
  | 'schema_mismatch'
  /** The provider stopped it early for another reason. */
  | 'interrupted';

/** What a call is billed for. A count that is absent is zero. */
export interface Usage {
  /** Prompt tokens that were neither read from the cache nor written to it. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** How many of `cacheWriteTokens` went to a longer-lived cache, which costs more. */
  longCacheWriteTokens?: number;
  searches?: number;
}

/** A model's answer to one request. The ledger stores it, so a change to this shape needs a migration. */
export interface ModelAnswer {
  content: AnswerBlock[];
  stopReason: StopReason;
  usage: Usage;
}
