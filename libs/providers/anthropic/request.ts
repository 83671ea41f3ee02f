import type Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import type { z } from 'zod';
import type { Limits, ModelRequest } from '#models';
import type { ModelMessage, ToolDefinition } from '#prompts';
import { toAnthropic, toAnthropicText } from './blocks.js';
import type { Spec } from './specs.js';

/** Converting a schema is slow, and most are used for every message. */
const formats = new WeakMap<z.ZodType, Anthropic.JSONOutputFormat>();

function formatOf(schema: z.ZodType): Anthropic.JSONOutputFormat {
  const format = formats.get(schema) ?? { type: 'json_schema', schema: zodOutputFormat(schema).schema };
  formats.set(schema, format);
  return format;
}

function messageOf({ role, content }: ModelMessage): Anthropic.MessageParam {
  return {
    role,
    content: typeof content === 'string' ? content : content.flatMap((block) => toAnthropic(block) ?? []),
  };
}

function toolOf({ name, description, inputSchema }: ToolDefinition): Anthropic.Tool {
  return { name, description, input_schema: inputSchema };
}

/** A call that only reads earlier results must still declare the tool, and the API takes no limit below one. */
function webSearch(searches: number): Anthropic.ToolUnion {
  const max_uses = Math.max(searches, 1);
  return { type: 'web_search_20260318', name: 'web_search', max_uses, allowed_callers: ['direct'] };
}

export function thinks({ thinking }: Spec, { effort }: ModelRequest): boolean {
  return thinking === 'always' || Boolean(thinking && effort);
}

export function buildRequest(
  model: string,
  spec: Spec,
  request: ModelRequest,
  { maxTokens, searches }: Limits,
): Anthropic.MessageCreateParamsNonStreaming {
  const { system, messages, effort = 'low', web, schema } = request;
  const { thinking } = spec;
  const isThinking = thinks(spec, request);
  const tools = web ? [webSearch(searches)] : request.tools?.map(toolOf);
  const toolChoice = web && searches === 0 ? 'none' : request.toolChoice;
  const output_config = { ...(schema && { format: formatOf(schema) }), ...(isThinking && { effort }) };
  return {
    model,
    max_tokens: maxTokens,
    system: typeof system === 'string' ? system : system.map(toAnthropicText),
    messages: messages.map(messageOf),
    ...(tools?.length && { tools, tool_choice: toolChoice && { type: toolChoice } }),
    ...(thinking && thinking !== 'always' && !isThinking && { thinking: { type: thinking } }),
    ...((schema || isThinking) && { output_config }),
  };
}
