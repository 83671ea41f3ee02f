import { z } from 'zod';

/** An image is billed by its pixels, which are capped, and not by its bytes. */
const DEAREST_IMAGE = 'x'.repeat(5000);

/** The service would fetch any other source for the agent, at a cost that the request does not show. */
function isSelfContained(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  const { type, source } = value as { type?: unknown; source?: { type?: unknown } };
  if (source && (type === 'image' || type === 'document')) return source.type === 'base64' || source.type === 'text';
  return Object.values(value).every(isSelfContained);
}

/** What the sandbox may ask of the model service. Server tools would reach the web, and extras have other prices. */
export const AgentRequest = z.looseObject({
  model: z.string(),
  max_tokens: z.int().positive(),
  messages: z.array(z.unknown()).refine(isSelfContained, 'may not name a file or an address as a source'),
  tools: z.array(z.looseObject({ type: z.literal('custom').optional() })).optional(),
  mcp_servers: z.never().optional(),
  speed: z.literal('standard').optional(),
});
export type AgentRequest = z.infer<typeof AgentRequest>;

/** Leaves out the cache marks, which move from call to call. */
function billable(key: string, value: { type?: unknown } | null): unknown {
  if (key === 'cache_control') return undefined;
  return value?.type === 'image' ? DEAREST_IMAGE : value;
}

export function partsOf({ messages, ...rest }: AgentRequest): string[] {
  return [rest, ...messages].map((part) => JSON.stringify(part, billable));
}
