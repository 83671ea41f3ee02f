import type Anthropic from '@anthropic-ai/sdk';
import type { Limits } from '#models';
import type { Usage } from '#prompts';
import type { Spec } from './specs.js';

/** What Anthropic adds to a prompt: its framing, and its instructions for tools and schemas. */
export const OVERHEAD_TOKENS = 1000;
/** An image is billed by its pixels, which are capped, and not by its bytes. */
export const IMAGE_TOKENS = 5000;
/** For a model whose spec states no window. */
const LARGEST_WINDOW = 1_000_000;

/**
 * A token is at least one byte, so the request's size in bytes bounds its tokens. Two things are counted differently:
 * images, and the pages of earlier searches, which the request holds only encrypted and whose size is `pageTokens`.
 */
export function promptCeiling(request: Anthropic.MessageCreateParams, pageTokens: number): number {
  let tokens = Buffer.byteLength(JSON.stringify(request)) + OVERHEAD_TOKENS + pageTokens;
  for (const block of request.messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content))) {
    if (block.type === 'image' && block.source.type === 'base64') tokens += IMAGE_TOKENS - block.source.data.length;
    if (block.type === 'web_search_tool_result' && Array.isArray(block.content))
      for (const page of block.content) tokens -= page.encrypted_content.length;
  }
  return tokens;
}

/**
 * At worst, the whole prompt is written to the cache, which is the most expensive way to read it. After each search
 * the model reads everything again, and results can fill its context window, so each search counts as one window.
 * One extra window covers attempts to search past the limit: they add no pages, so the model rereads from the cache.
 */
export function worstUsage({ window = LARGEST_WINDOW }: Spec, promptTokens: number, limits: Limits): Usage {
  const { maxTokens, searches } = limits;
  const rereadings = searches > 0 ? searches + 1 : 0;
  return {
    inputTokens: 0,
    cacheWriteTokens: promptTokens + rereadings * window,
    outputTokens: maxTokens * (1 + rereadings),
    searches,
  };
}
