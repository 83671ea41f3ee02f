import Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { Outage, Settings, type Tier } from '#config';
import { Db } from '#db';
import { Posts } from '#posts';
import { BotResting, MalformedVerdict, ModelUnavailable } from './errors.js';
import { readFailure } from './failures.js';
import { Ledger, localDay, type Spender } from './ledger.js';
import { costOf, type Price, Prices, toUsd } from './prices.js';

/** Thinking counts toward `maxTokens`, hence the headroom. */
const TIER_DEFAULTS: Record<Tier, { maxTokens: number; timeoutMs: number }> = {
  fast: { maxTokens: 512, timeoutMs: 15_000 },
  voice: { maxTokens: 3072, timeoutMs: 60_000 },
  deep: { maxTokens: 4096, timeoutMs: 120_000 },
};

/** Near a cap, a text of no stated length gets fewer tokens, down to this: a little thinking and a chat reply. */
const LEAST_TOKENS = 768;

/** The service's own framing, and its instructions for tools and schemas. */
const OVERHEAD_TOKENS = 1000;
const IMAGE_TOKENS = 5000;
const TYPICAL = { bytesPerToken: 3, outputTokens: 400 };
const ORPHAN_MARGIN_MS = 15_000;

export interface Call extends Spender {
  tier: Tier;
  system: string | Anthropic.TextBlockParam[];
  messages: Anthropic.MessageParam[];
  tools?: Anthropic.ToolUnion[];
  toolChoice?: Anthropic.ToolChoice;
  maxTokens?: number;
  effort?: 'low' | 'medium' | 'high';
  timeoutMs?: number;
  /** The owner asked for it, and it posts nothing, so a pause or an open breaker does not stop it. */
  evenIfResting?: boolean;
  /** The most that server tools may add to the prompt and the bill, which the hold must cover. */
  serverUse?: { inputTokens: number; searches: number };
}

export interface Completion {
  message: Anthropic.Message;
  /** The text blocks, joined. Empty after a refusal. */
  text: string;
  costUsd: number;
}

/** The text for a reader, who is shown where it ran out of tokens. */
export function shownText({ text, message }: Completion): string {
  return text && message.stop_reason === 'max_tokens' ? `${text}…` : text;
}

export interface Verdict<Shape> {
  schema: z.ZodType<Shape>;
  format: Anthropic.JSONOutputFormat;
}

export function defineVerdict<Shape>(schema: z.ZodType<Shape>): Verdict<Shape> {
  return { schema, format: { type: 'json_schema', schema: zodOutputFormat(schema).schema } };
}

const Billed = z.object({
  content: z.array(z.object({ type: z.string() })),
  usage: z.object({ input_tokens: z.number().min(0), output_tokens: z.number().min(0) }),
});

function textOf({ content, stop_reason }: Anthropic.Message): string {
  if (stop_reason === 'refusal' || stop_reason === 'schema_enforcement_failed') return '';
  return content
    .map((block) => (block.type === 'text' ? block.text : ''))
    .join('')
    .trim();
}

function readVerdict<Shape>({ schema }: Verdict<Shape>, message: Anthropic.Message): Shape | undefined {
  try {
    return schema.safeParse(JSON.parse(textOf(message))).data;
  } catch {
    return undefined;
  }
}

/** Every model call goes through here: priced, held in the ledger, and never paid for twice. */
@Injectable()
export class Models {
  private readonly client: Anthropic | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly prices: Prices,
    private readonly ledger: Ledger,
    private readonly bots: Bots,
    private readonly posts: Posts,
    private readonly db: Db,
  ) {
    const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL } = settings.values;
    // The SDK's own retries could repeat a request that was billed.
    this.client = apiKey ? new Anthropic({ apiKey, authToken: null, baseURL, maxRetries: 0 }) : undefined;
  }

  /** Refuses, naming the setting, when the fleet has no model key. */
  requireClient(): Anthropic {
    if (this.client) return this.client;
    throw new ModelUnavailable(
      "I can't do that yet: the owner needs to set ANTHROPIC_API_KEY. Commands still work: see /help.",
    );
  }

  complete(call: Call): Promise<Completion> {
    return this.send(call, undefined, () => true);
  }

  /** A structured verdict, which is undefined if the model refused to give one. A malformed one throws. */
  async judge<Shape>(kind: Verdict<Shape>, call: Call): Promise<{ verdict: Shape | undefined; costUsd: number }> {
    const isSound = (message: Anthropic.Message) =>
      message.stop_reason === 'refusal' || readVerdict(kind, message) !== undefined;
    const { message, costUsd } = await this.send(call, kind.format, isSound);
    if (!isSound(message)) throw new MalformedVerdict(`The ${call.purpose} verdict was malformed.`);
    return { verdict: readVerdict(kind, message), costUsd };
  }

  private async send(
    call: Call,
    format: Anthropic.JSONOutputFormat | undefined,
    isWorthKeeping: (message: Anthropic.Message) => boolean,
  ): Promise<Completion> {
    const client = this.requireClient();
    const model = call.bot.models[call.tier];
    const price = this.prices.of(model);
    if (!call.evenIfResting && (await this.bots.status(call.bot.name)) !== 'active') throw new BotResting();

    const request = buildRequest(call, model, price, format);
    const timeout = call.timeoutMs ?? TIER_DEFAULTS[call.tier].timeoutMs;
    const completion = (message: Anthropic.Message) => ({
      message,
      text: textOf(message),
      costUsd: toUsd(costOf(price, message.usage)),
    });
    const { ceiling, estimate } = costBounds(call, request, price);
    const leastTokens = format || call.maxTokens ? request.max_tokens : Math.min(request.max_tokens, LEAST_TOKENS);
    const hold = await this.ledger.reserve({
      ...call,
      hold: ceiling(request.max_tokens),
      least: ceiling(leastTokens),
      estimate,
      model,
      lifeMs: timeout + ORPHAN_MARGIN_MS,
    });
    if ('stored' in hold) return completion(hold.stored as Anthropic.Message);
    while (ceiling(request.max_tokens) > hold.amount) request.max_tokens--;

    let message: Anthropic.Message;
    // The SDK's timeout ends with the headers, and a body can stall too.
    const deadline = new AbortController();
    const abort = () => deadline.abort();
    const timer = setTimeout(abort, timeout);
    call.signal?.addEventListener('abort', abort);
    try {
      message = await client.messages.create(request, { timeout, signal: deadline.signal });
      if (!Billed.safeParse(message).success) throw new Outage('The answer was no message.');
    } catch (cause) {
      const { error, maybeBilled, alert } = readFailure(cause, model);
      await hold.settle(maybeBilled ? {} : { cost: 0 });
      if (alert)
        await this.posts.alert(this.db, `model:${localDay(this.settings.zone)}:${error.message}`, { text: alert });
      throw error;
    } finally {
      clearTimeout(timer);
      call.signal?.removeEventListener('abort', abort);
    }
    const { usage } = message;
    await hold.settle({ cost: costOf(price, usage), usage, response: isWorthKeeping(message) ? message : undefined });
    return completion(message);
  }
}

function buildRequest(
  { tier, system, messages, tools, toolChoice, maxTokens, effort }: Call,
  model: string,
  { thinking }: Price,
  format: Anthropic.JSONOutputFormat | undefined,
): Anthropic.MessageCreateParamsNonStreaming {
  const thinks = thinking === 'always' || (thinking && effort);
  const output_config = { ...(format && { format }), ...(thinks && { effort: effort ?? 'low' }) };
  return {
    model,
    max_tokens: maxTokens ?? TIER_DEFAULTS[thinks && tier === 'fast' ? 'voice' : tier].maxTokens,
    system,
    messages,
    ...(tools?.length && { tools, tool_choice: toolChoice }),
    ...(thinking && thinking !== 'always' && !thinks && { thinking: { type: thinking } }),
    ...((format || thinks) && { output_config }),
  };
}

/** No token is shorter than a byte, so the hold is a true ceiling without a request to count them. */
function costBounds({ serverUse }: Call, request: Anthropic.MessageCreateParams, price: Price) {
  const images = request.messages
    .flatMap(({ content }) => (typeof content === 'string' ? [] : content))
    .flatMap((block) => (block.type === 'image' && block.source.type === 'base64' ? [block.source.data.length] : []));
  const bytes = images.reduce((total, size) => total - size + IMAGE_TOKENS, Buffer.byteLength(JSON.stringify(request)));
  const worst = {
    input_tokens: serverUse?.inputTokens ?? 0,
    cache_creation_input_tokens: bytes + OVERHEAD_TOKENS,
    server_tool_use: { web_search_requests: serverUse?.searches ?? 0, web_fetch_requests: 0 },
  };
  const typical = {
    input_tokens: bytes / TYPICAL.bytesPerToken,
    output_tokens: Math.min(request.max_tokens, TYPICAL.outputTokens),
  };
  const ceiling = (output_tokens: number) => costOf(price, { ...worst, output_tokens });
  return { ceiling, estimate: serverUse ? ceiling(request.max_tokens) : costOf(price, typical) };
}
