// Converts content blocks in both directions. A block that the model wrote must go back exactly as it came, so the
// fields that our blocks have no place for are kept under `native.anthropic`.
import type Anthropic from '@anthropic-ai/sdk';
import type { AnswerBlock, Block, TextBlock } from '#prompts';

const keep = (fields: object) => Object.keys(fields).length > 0 && { native: { anthropic: fields } };

export function fromAnthropic(block: Anthropic.ContentBlock): AnswerBlock {
  switch (block.type) {
    case 'text': {
      const { type, text, ...rest } = block;
      const citedUrls = block.citations?.flatMap((citation) => ('url' in citation ? [citation.url] : [])) ?? [];
      return { type, text, ...(citedUrls.length > 0 && { citedUrls }), ...keep(rest) };
    }
    case 'tool_use': {
      const { type: _, id, name, input, ...rest } = block;
      return { type: 'tool_call', id, name, input, ...keep(rest) };
    }
    case 'server_tool_use': {
      const { type: _, id, input, ...rest } = block;
      return { type: 'search', id, input, ...keep(rest) };
    }
    case 'web_search_tool_result': {
      const { type: _, tool_use_id: searchId, ...rest } = block;
      const outcome = Array.isArray(block.content)
        ? { pages: block.content.map(({ url, title }) => ({ url, title })) }
        : { pages: [], error: block.content.error_code };
      return { type: 'search_result', searchId, ...outcome, ...keep(rest) };
    }
    default:
      return { type: 'opaque', ...keep(block) };
  }
}

export function toAnthropicText({ text, cache, native }: TextBlock): Anthropic.TextBlockParam {
  return { type: 'text', text, ...native?.['anthropic'], ...(cache && { cache_control: { type: 'ephemeral' } }) };
}

/** Undefined for a block that only another provider can read. */
export function toAnthropic(block: Block): Anthropic.ContentBlockParam | undefined {
  if (block.type === 'text') return toAnthropicText(block);
  if (block.type === 'image')
    return { type: 'image', source: { type: 'base64', media_type: block.mediaType, data: block.base64 } };
  if (block.type === 'tool_result')
    return { type: 'tool_result', tool_use_id: block.callId, content: block.text, is_error: block.isError };

  const native = block.native?.['anthropic'];
  if (block.type === 'tool_call')
    return { type: 'tool_use', id: block.id, name: block.name, input: block.input, ...native };
  const restored = (fields: object) => native && ({ ...fields, ...native } as Anthropic.ContentBlockParam);
  if (block.type === 'search') return restored({ type: 'server_tool_use', id: block.id, input: block.input });
  if (block.type === 'search_result') return restored({ type: 'web_search_tool_result', tool_use_id: block.searchId });
  return restored({});
}
