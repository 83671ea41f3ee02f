import { setTimeout as sleep } from 'node:timers/promises';
import type Anthropic from '@anthropic-ai/sdk';
import { type Exchange, FakeServer } from '../fake-server.js';
import { costOf, pageTokensIn } from './bill.js';
import { faultIn, MODELS } from './rules.js';
import { type StreamFault, streamMessage } from './stream.js';

export interface ModelRequest {
  /** `structured` is any request for JSON other than the pre-screen and the tone check. */
  kind: 'pre-screen' | 'tone' | 'structured' | 'reply';
  body: Anthropic.MessageCreateParams;
  /** The whole request as JSON, and its last message, for searching. */
  json: string;
  last: string;
}

/** A string is a text answer. */
export type Scripted =
  | string
  | {
      /** A structured answer. */
      verdict?: object;
      content?: object[];
      stopReason?: Anthropic.StopReason;
      usage?: Partial<Anthropic.Usage>;
      delayMs?: number;
      error?: { status: number; type?: string; message?: string; code?: string; headers?: Record<string, string> };
      /** Closes the connection without an answer. The answer is billed even so. */
      drop?: boolean;
      /** Bills the answer, but ends its stream early: by closing it, by cutting the connection, or with an error event. */
      breakStream?: StreamFault;
    };

type Script = (request: ModelRequest) => Scripted | undefined | Promise<Scripted | undefined>;

let lastId = 0;
export const text = (words: string) => ({ type: 'text', text: words });
export const toolUse = (name: string, input: object): Scripted => ({
  content: [{ type: 'tool_use', id: `toolu_${++lastId}`, name, input }],
  stopReason: 'tool_use',
});

function kindOf({ output_config }: Anthropic.MessageCreateParams): ModelRequest['kind'] {
  if (!output_config?.format) return 'reply';
  const fields = Object.keys(output_config.format.schema['properties'] ?? {});
  return fields.includes('suspicion') ? 'pre-screen' : fields.includes('score') ? 'tone' : 'structured';
}

/** Unscripted, the guards pass and the persona echoes the last message. */
function defaultAnswer({ kind, last }: ModelRequest): Scripted {
  if (kind === 'pre-screen') return { verdict: { suspicion: 0.01 } };
  if (kind === 'tone') return { verdict: { score: 9 } };
  if (kind === 'structured')
    return { error: { status: 400, message: 'The test scripted no answer for this verdict.' } };
  return `You said: ${last
    .replace(/<\/?data[^>]*>/g, '')
    .trim()
    .split('\n')
    .at(-1)}`;
}

function lastText({ messages }: Anthropic.MessageCreateParams): string {
  const content = messages.at(-1)?.content ?? '';
  return typeof content === 'string'
    ? content
    : content.map((block) => (block.type === 'text' ? block.text : JSON.stringify(block))).join('\n');
}

/** A Messages API that refuses what the real one refuses, and answers from scripts. */
export class FakeAnthropic extends FakeServer {
  readonly apiKey = 'made-up-model-key-for-tests';
  readonly requests: ModelRequest[] = [];
  /** Requests that the real service would have refused. A fleet's `close` fails if there are any. */
  readonly refused: string[] = [];
  /** What a look-up says of a model, where that is not "active". A promise holds the answer back. */
  readonly lookUps = new Map<string, object>();
  /** In dollars, as the service counts it: an answer that was written is billed, whether or not it arrived. */
  bill = 0;
  /** When set, the key spans workspaces, and each request must name this one. */
  workspaceId: string | undefined;
  delayMs = 0;
  private scripts: { kind: ModelRequest['kind']; about: string; script: Script }[] = [];

  /** Scripts requests of a kind whose JSON holds `about`. The newest script goes first; undefined passes it on. */
  on(kind: ModelRequest['kind'], about: string, answer: Scripted | Script): void {
    this.scripts.unshift({ kind, about, script: typeof answer === 'function' ? answer : () => answer });
  }

  /** Gives these answers in turn, then leaves requests to the other scripts. */
  next(kind: ModelRequest['kind'], about: string, ...answers: Scripted[]): void {
    this.on(kind, about, () => answers.shift());
  }

  about(words: string, kind?: ModelRequest['kind']): ModelRequest[] {
    return this.requests.filter((request) => request.json.includes(words) && (!kind || request.kind === kind));
  }

  protected async handle(exchange: Exchange): Promise<void> {
    const { request, url, json, response } = exchange;
    const fail = (status: number, type: string, message: string, headers?: Record<string, string>, code?: string) =>
      json(status, { type: 'error', error: { type, message, details: code && { error_code: code } } }, headers);
    if (request.headers.authorization !== `Bearer ${this.apiKey}` && request.headers['x-api-key'] !== this.apiKey) {
      return fail(401, 'authentication_error', 'invalid API key');
    }
    const workspaceId = request.headers['anthropic-workspace-id'];
    if (workspaceId === '' || (this.workspaceId && !workspaceId))
      return fail(400, 'invalid_request_error', 'anthropic-workspace-id is required with this API key');
    if (this.workspaceId && workspaceId !== this.workspaceId) return fail(404, 'not_found_error', 'workspace');
    const lookedUp = /^\/v1\/models\/(.+)$/.exec(url.pathname)?.[1];
    if (lookedUp && MODELS[lookedUp]) {
      const facts = await Promise.resolve(this.lookUps.get(lookedUp) ?? { lifecycle: 'active' });
      return json(200, { type: 'model', id: lookedUp, display_name: lookedUp, ...facts });
    }
    if (url.pathname !== '/v1/messages') return fail(404, 'not_found_error', url.pathname);

    const raw = exchange.body.toString();
    const body = JSON.parse(raw) as Anthropic.MessageCreateParams;
    const rules = MODELS[body.model];
    if (!rules) return fail(404, 'not_found_error', `model: ${body.model}`);
    const fault = faultIn(body, rules);
    if (fault) {
      this.refused.push(fault);
      return fail(400, 'invalid_request_error', fault);
    }

    const asked: ModelRequest = { kind: kindOf(body), body, json: raw, last: lastText(body) };
    this.requests.push(asked);
    const scripted = await this.answer(asked);
    const answer = typeof scripted === 'string' ? { content: [text(scripted)] } : scripted;
    const content = answer.content ?? (answer.verdict ? [text(JSON.stringify(answer.verdict))] : []);
    const tokens = {
      input_tokens: Math.ceil(raw.length / 4) + pageTokensIn(raw),
      output_tokens: Math.ceil(JSON.stringify(content).length / 4),
    };
    const usage = { ...tokens, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, ...answer.usage };
    const { error } = answer;
    // An error with a usage stands for a gateway that timed out while the model finished, so the answer is billed.
    if (!error || answer.usage) this.bill += costOf(body.model, usage);

    const delayMs = answer.delayMs ?? this.delayMs;
    if (delayMs > 0) await sleep(delayMs, undefined, { ref: false });
    if (answer.drop) return void response.destroy();
    if (error)
      return fail(
        error.status,
        error.type ?? 'api_error',
        error.message ?? 'Scripted failure',
        error.headers,
        error.code,
      );

    const ending = { stop_reason: answer.stopReason ?? 'end_turn', stop_sequence: null };
    const message = {
      id: `msg_${++lastId}`,
      type: 'message',
      role: 'assistant',
      model: body.model,
      content,
      ...ending,
      usage,
    };
    if (body.stream) streamMessage(response, message, answer.breakStream);
    else json(200, message);
  }

  private async answer(request: ModelRequest): Promise<Scripted> {
    for (const { kind, about, script } of this.scripts) {
      const answer = kind === request.kind && request.json.includes(about) ? await script(request) : undefined;
      if (answer !== undefined) return answer;
    }
    return defaultAnswer(request);
  }
}
