import type Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import { Outage } from '#errors';
import type { ModelAnswer, StopReason, Usage } from '#prompts';
import { fromAnthropic } from './blocks.js';

const STOP_REASONS: Partial<Record<Anthropic.StopReason, StopReason>> = {
  end_turn: 'done',
  tool_use: 'tool_calls',
  max_tokens: 'token_limit',
  model_context_window_exceeded: 'context_full',
  refusal: 'refusal',
  schema_enforcement_failed: 'schema_mismatch',
};

const Billable = z.object({ input_tokens: z.number().min(0), output_tokens: z.number().min(0) });
const Content = z.array(z.object({ type: z.string() }));

/** Undefined if the report lacks the token counts. */
export function readUsage(report: unknown): Usage | undefined {
  if (!Billable.safeParse(report).success) return undefined;
  const usage = report as Anthropic.Usage;
  return {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens: usage.cache_read_input_tokens ?? 0,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
    longCacheWriteTokens: usage.cache_creation?.ephemeral_1h_input_tokens ?? 0,
    searches: usage.server_tool_use?.web_search_requests ?? 0,
  };
}

/** A gateway can answer 200 with anything, so the shape is checked. */
export function readAnswer(message: Anthropic.Message | null): ModelAnswer {
  const usage = readUsage(message?.usage);
  if (!message || !usage || !Content.safeParse(message.content).success) throw new Outage('The answer was no message.');
  const stopReason = (message.stop_reason && STOP_REASONS[message.stop_reason]) ?? 'interrupted';
  return { content: message.content.map(fromAnthropic), stopReason, usage };
}
