import type Anthropic from '@anthropic-ai/sdk';
import { costOf, type Price } from './prices.js';

/** The service's own framing, and its instructions for tools and schemas. */
const OVERHEAD_TOKENS = 1000;
const IMAGE_TOKENS = 5000;
/** For a model whose own window is not in the price table. */
const LARGEST_WINDOW = 1_000_000;

/** What a call may use. Near a cap, it is allowed less. */
export interface Size {
  maxTokens: number;
  searches: number;
}

/**
 * No token is shorter than a byte, so this is a ceiling without a request to count them. Images are billed by their
 * pixels, and pages of earlier searches by a text that the request holds only encrypted.
 */
export function promptCeiling(request: Anthropic.MessageCreateParams, pageTokens = 0): number {
  let tokens = Buffer.byteLength(JSON.stringify(request)) + OVERHEAD_TOKENS + pageTokens;
  for (const block of request.messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content))) {
    if (block.type === 'image' && block.source.type === 'base64') tokens += IMAGE_TOKENS - block.source.data.length;
    if (block.type === 'web_search_tool_result' && Array.isArray(block.content))
      for (const page of block.content) tokens -= page.encrypted_content.length;
  }
  return tokens;
}

/**
 * The most that a call can cost, in millionths of a dollar. After each search the model reads everything again, and
 * only its context window limits the results. One more window pays for searches that it tries past its limit: those
 * are turned down and add no pages, so their rereading comes from the cache.
 */
export function worstCase(price: Price, promptTokens: number, { maxTokens, searches }: Size): number {
  const rereadings = searches > 0 ? searches + 1 : 0;
  return costOf(price, {
    input_tokens: 0,
    cache_creation_input_tokens: promptTokens + rereadings * (price.window ?? LARGEST_WINDOW),
    output_tokens: maxTokens * (1 + rereadings),
    server_tool_use: { web_search_requests: searches, web_fetch_requests: 0 },
  });
}
