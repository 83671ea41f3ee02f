import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import type { Usage } from '#prompts';
import { IMAGE_TOKENS, OVERHEAD_TOKENS } from './worst-case.js';

/** Takes an image's place when a request is measured, at one byte for each token. */
const IMAGE_PLACEHOLDER = 'x'.repeat(IMAGE_TOKENS);
/** A PDF is billed by its pages, and a small file can hold hundreds. */
const NO_PDF = { type: 'text', text: 'A PDF cannot be shown here. Extract its text with a command.' };
/** These hold any JSON, all of which the model reads as text. */
const FREE_FORM = new Set(['input', 'input_schema', 'input_examples', 'schema']);

type Block = { type?: unknown; source?: { type?: unknown }; content?: unknown } | null;

/** Only inline sources are allowed. Anthropic would fetch any other, at a cost that the request does not show. */
function isSelfContained(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  const { type, source } = value as NonNullable<Block>;
  if (source && (type === 'image' || type === 'document')) return source.type === 'base64' || source.type === 'text';
  return Object.values(value).every(isSelfContained);
}

function withoutPdfs(value: unknown): unknown {
  const block = value as Block;
  if (block?.type === 'document' && block.source?.type === 'base64') return NO_PDF;
  return Array.isArray(block?.content) ? { ...block, content: block.content.map(withoutPdfs) } : value;
}

const absent = z.null().optional();

/**
 * What a sandboxed program may ask of Anthropic. Server tools would reach the web, and the other extras have prices,
 * further model calls or stored context that the request does not show.
 */
export const RelayedRequest = z.looseObject({
  model: z.string(),
  max_tokens: z.int().positive(),
  messages: z
    .array(z.unknown())
    .refine(isSelfContained, 'may not name a file or an address as a source')
    .transform((messages) => messages.map(withoutPdfs)),
  tools: z.array(z.looseObject({ type: z.literal('custom').optional() })).optional(),
  context_management: z
    .looseObject({ edits: z.array(z.looseObject({ type: z.string().startsWith('clear_') })).optional() })
    .nullish(),
  speed: z.literal('standard').optional(),
  mcp_servers: absent,
  compaction: absent,
  container: absent,
  fallbacks: absent,
  inference_geo: absent,
  thread: absent,
});
export type RelayedRequest = z.infer<typeof RelayedRequest>;

export function isMessagesRoute({ method, url }: IncomingMessage): boolean {
  return method === 'POST' && url?.split('?')[0] === '/v1/messages';
}

/** The parts of a request that decide its cost. */
export interface MeteredCall {
  model: string;
  /** The request in pieces: its settings, then each message. */
  parts: string[];
  maxTokens: number;
  /** Writing to the one-hour cache costs more. */
  cachesForAnHour: boolean;
}

/** At worst, the whole prompt is written to the cache and the answer uses every token that it may. */
export function worstRelayedUsage({ maxTokens, cachesForAnHour }: MeteredCall, promptTokens: number): Usage {
  const cacheWriteTokens = promptTokens + OVERHEAD_TOKENS;
  const longCacheWriteTokens = cachesForAnHour ? cacheWriteTokens : 0;
  return { inputTokens: 0, cacheWriteTokens, longCacheWriteTokens, outputTokens: maxTokens };
}

export function meteredCall({ messages, ...rest }: RelayedRequest): MeteredCall {
  let cachesForAnHour = false;
  const billable = (key: string, value: { type?: unknown; ttl?: unknown } | null) => {
    if (FREE_FORM.has(key)) return JSON.stringify(value);
    if (key !== 'cache_control') return value?.type === 'image' ? IMAGE_PLACEHOLDER : value;
    // Cache marks move from call to call, so they are left out of the parts.
    cachesForAnHour ||= value?.ttl === '1h';
    return undefined;
  };
  const parts = [rest, ...messages].map((part) => JSON.stringify(part, billable));
  return { model: rest.model, maxTokens: rest.max_tokens, parts, cachesForAnHour };
}
