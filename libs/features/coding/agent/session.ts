import type { SDKAssistantMessage, SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import { describeError } from '#errors';
import { clip } from '#text';
import type { RunLog } from '../runs/run-log.js';
import { PROXY_URL, type SandboxExit, type Sandbox } from './sandbox.js';

const TOOLS = ['Bash', 'Read', 'Edit', 'Write', 'Glob', 'Grep'];
const AGENT_BINARY = '/opt/agent/claude';
/** The budget must have room for this much output before each call, so a larger value ends runs earlier. */
const MAX_OUTPUT_TOKENS = 16_000;

interface Session {
  sandbox: Sandbox;
  proxySocket: string;
  rules: string;
  prompt: string;
  models: { deep: string; fast: string };
  budgetUsd: number;
  log: RunLog;
  signal: AbortSignal;
}

export interface SessionEnd {
  /** The last thing that the agent said. */
  summary: string;
  /** Why it did not finish. */
  stoppedBy?: string;
}

/** Logs one of the agent's turns, and returns its text. */
function note({ message }: SDKAssistantMessage, log: RunLog): string {
  const words = message.content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
  if (words) log.add(words);
  for (const block of message.content) {
    if (block.type !== 'tool_use') continue;
    const { command, pattern, file_path } = block.input as Partial<Record<string, string>>;
    log.add(command ? `$ ${command}` : `${block.name} ${pattern ?? file_path ?? ''}`);
  }
  return words;
}

/** Logs failed tool calls, which are the usual reason why a run goes wrong. */
function noteFailures({ message: { content } }: Pick<SDKUserMessage, 'message'>, log: RunLog): void {
  for (const block of Array.isArray(content) ? content : [])
    if (block.type === 'tool_result' && block.is_error && typeof block.content === 'string') log.add(block.content);
}

/**
 * Runs the Agent SDK's whole process in the sandbox, including its file tools. Resolves when that process has ended.
 */
export async function runSession({
  sandbox,
  proxySocket,
  rules,
  prompt,
  models,
  budgetUsd,
  log,
  signal,
}: Session): Promise<SessionEnd> {
  const { query } = await import('@anthropic-ai/claude-agent-sdk/core');
  const over = new AbortController();
  let exit: Promise<SandboxExit> | undefined;
  const messages = query({
    prompt,
    options: {
      model: models.deep,
      systemPrompt: { type: 'preset', preset: 'claude_code', append: rules },
      tools: TOOLS,
      allowedTools: TOOLS,
      permissionMode: 'dontAsk',
      maxBudgetUsd: budgetUsd,
      // Ignore the repository's settings, which could add hooks and servers. Do not expand `@path` in a task into a
      // file.
      settingSources: [],
      strictMcpConfig: true,
      verbatimPrompts: true,
      persistSession: false,
      env: {
        ANTHROPIC_BASE_URL: PROXY_URL,
        ANTHROPIC_API_KEY: 'added-by-the-proxy',
        ANTHROPIC_DEFAULT_HAIKU_MODEL: models.fast,
        CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(MAX_OUTPUT_TOKENS),
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
        CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      },
      spawnClaudeCodeProcess: ({ command, args, env }) => {
        const launch = {
          env,
          proxySocket,
          files: { [AGENT_BINARY]: command },
          signal: AbortSignal.any([signal, over.signal]),
        };
        const { child, ended } = sandbox.spawn([AGENT_BINARY, ...args], launch);
        exit = ended;
        return child;
      },
    },
  });

  let summary = '';
  let failure = 'It ended without a result.';
  try {
    for await (const message of messages) {
      if (message.type === 'assistant' && !message.error) summary = note(message, log) || summary;
      if (message.type === 'user') noteFailures(message, log);
      if (message.type !== 'result') continue;
      if (message.subtype === 'error_max_budget_usd') return { summary, stoppedBy: 'The budget ran out.' };
      if (message.subtype === 'success' && !message.is_error) return { summary };
      failure = message.subtype === 'success' ? message.result : message.errors.join(' ');
      break;
    }
  } catch (error) {
    failure = describeError(error);
  } finally {
    over.abort();
    await exit;
  }
  const { output = '', excess } = (await exit) ?? {};
  if (excess) return { summary, stoppedBy: excess };
  if (!signal.aborted) log.add(`${failure}\n${output}`);
  return { summary, stoppedBy: `The agent failed: ${clip(failure, 300)}` };
}
