import type Anthropic from '@anthropic-ai/sdk';

interface ModelRules {
  thinking: string[];
  effort: boolean;
  forcedTools: boolean;
  prefill?: boolean;
}

const ALWAYS_THINKS: ModelRules = { thinking: ['adaptive'], effort: true, forcedTools: false };

export const MODELS: Record<string, ModelRules> = {
  'claude-haiku-4-5': { thinking: ['disabled', 'enabled'], effort: false, forcedTools: true, prefill: true },
  'claude-sonnet-4-6': { thinking: ['disabled', 'enabled', 'adaptive'], effort: true, forcedTools: true },
  'claude-opus-4-7': { thinking: ['disabled', 'adaptive'], effort: true, forcedTools: true },
  'claude-haiku-5-5': { thinking: ['disabled', 'adaptive'], effort: true, forcedTools: true },
  'claude-sonnet-5-5': { thinking: ['between_tools', 'adaptive'], effort: true, forcedTools: false },
  'claude-sonnet-5-6': ALWAYS_THINKS,
  'claude-opus-5-5': ALWAYS_THINKS,
  'claude-opus-5-6': ALWAYS_THINKS,
};

const blocksOf = (message?: Anthropic.MessageParam): Anthropic.ContentBlockParam[] =>
  typeof message?.content === 'string' ? [{ type: 'text', text: message.content }] : (message?.content ?? []);

function hasOpenObject(schema: unknown): boolean {
  if (typeof schema !== 'object' || schema === null) return false;
  const node = schema as Record<string, unknown>;
  return (
    (node['type'] === 'object' && node['additionalProperties'] !== false) || Object.values(node).some(hasOpenObject)
  );
}

function hasUnansweredTool(messages: Anthropic.MessageParam[]): boolean {
  return messages.some((message, index) => {
    const answered = blocksOf(messages[index + 1]).flatMap((block) =>
      block.type === 'tool_result' ? [block.tool_use_id] : [],
    );
    return blocksOf(message).some((block) => block.type === 'tool_use' && !answered.includes(block.id));
  });
}

/** Why the Messages API would answer this request with a 400. */
export function faultIn(body: Anthropic.MessageCreateParams, rules: ModelRules): string | undefined {
  const { messages, thinking, output_config, tool_choice, tools = [] } = body;
  const blocks = messages.flatMap(blocksOf);
  const isPaused = blocksOf(messages.at(-1)).some(({ type }) => type === 'server_tool_use');
  const names = tools.flatMap((tool) => ('name' in tool ? [tool.name] : []));
  const faults: [unknown, string][] = [
    [!Number.isInteger(body.max_tokens) || body.max_tokens < 1, 'max_tokens: Field required'],
    [['temperature', 'top_p', 'top_k'].some((key) => key in body), 'Sampling parameters are not supported'],
    [messages[0]?.role !== 'user', 'messages: the first message must use the "user" role'],
    [
      messages.at(-1)?.role === 'assistant' && !rules.prefill && !isPaused,
      'This model does not support assistant message prefill',
    ],
    [
      blocks.some((block) => block.type === 'text' && !block.text.trim()),
      'messages: text content blocks must contain non-whitespace text',
    ],
    [hasUnansweredTool(messages), 'tool_use ids were found without tool_result blocks immediately after'],
    [
      thinking && !rules.thinking.includes(thinking.type),
      `thinking.type "${thinking?.type}" is not supported for this model`,
    ],
    [output_config?.effort && !rules.effort, 'This model does not support the effort parameter'],
    [
      (tool_choice?.type === 'any' || tool_choice?.type === 'tool') && !rules.forcedTools,
      'This model does not support forced tool use',
    ],
    [tool_choice && tools.length === 0, 'tool_choice may only be specified while providing tools'],
    [
      names.some((name) => !/^[\w-]{1,128}$/.test(name)) || new Set(names).size < names.length,
      'tools: names must be valid and unique',
    ],
    [hasOpenObject(output_config?.format?.schema), 'output_config.format.schema: additionalProperties must be false'],
    [
      (JSON.stringify(body).match(/"cache_control":\{/g)?.length ?? 0) > 4,
      'A maximum of 4 blocks with cache_control may be provided',
    ],
  ];
  return faults.find(([applies]) => applies)?.[1];
}
