import type Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { waitForModel } from '#bus';
import { Settings } from '#config';
import { Db } from '#db';
import { Outage, Refusal } from '#errors';
import { Posts } from '#posts';
import { localDay } from '#time';
import { BotResting, MalformedVerdict, ModelUnavailable } from './errors.js';
import { createClient } from './client.js';
import { type Failure, lostTooOften, MOST_LOST_ANSWERS, readFailure } from './failures.js';
import { type Hold, Ledger } from './ledger.js';
import { ModelOutages } from './outages.js';
import { costOf, Prices, toUsd } from './prices.js';
import { buildRequest, type Call, sizesOf, TIER_DEFAULTS } from './request.js';
import { promptCeiling, worstCase } from './worst-case.js';

const ORPHAN_MARGIN_MS = 15_000;
/** A call that may take longer is streamed: Node's fetch drops a connection that is silent for five minutes. */
const LONGEST_UNSTREAMED_MS = 120_000;
const OVERDUE_SHARE = 1 / 3;

export interface Completion {
  message: Anthropic.Message;
  /** The text blocks, joined. Empty after a refusal. */
  text: string;
  costUsd: number;
  /** Near a cap, fewer than the call asked for. */
  searchesAllowed: number;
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
    private readonly outages: ModelOutages,
  ) {
    const apiKey = settings.values.ANTHROPIC_API_KEY;
    this.client = apiKey ? createClient(settings, apiKey) : undefined;
  }

  /** Refuses, naming the setting, when the fleet has no model key. */
  requireClient(): Anthropic {
    if (this.client) return this.client;
    throw new ModelUnavailable(
      "I can't do that yet: the owner needs to set ANTHROPIC_API_KEY. Commands still work: see /help.",
    );
  }

  complete(call: Call): Promise<Completion> {
    return waitForModel(() => this.send(call, undefined, () => true));
  }

  /** A structured verdict, which is undefined if the model refused to give one. A malformed one throws. */
  async judge<Shape>(kind: Verdict<Shape>, call: Call): Promise<{ verdict: Shape | undefined; costUsd: number }> {
    const isSound = (message: Anthropic.Message) =>
      message.stop_reason === 'refusal' || readVerdict(kind, message) !== undefined;
    const { message, costUsd } = await waitForModel(() => this.send(call, kind.format, isSound));
    if (message.stop_reason === 'model_context_window_exceeded')
      throw new Refusal('That is too long for the model to read.');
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

    const plan = { call, model, price, format };
    const { full: size, least } = sizesOf(plan);
    const pageTokens = call.web && 'pageTokens' in call.web ? call.web.pageTokens : 0;
    const promptTokens = promptCeiling(buildRequest(plan, size), pageTokens);
    const timeout = call.timeoutMs ?? TIER_DEFAULTS[call.tier].timeoutMs;
    const completion = (message: Anthropic.Message) => ({
      message,
      text: textOf(message),
      costUsd: toUsd(costOf(price, message.usage)),
      searchesAllowed: size.searches,
    });
    const hold = await this.ledger.reserve({
      ...call,
      hold: worstCase(price, promptTokens, size),
      least: worstCase(price, promptTokens, least),
      model,
      lifeMs: timeout + ORPHAN_MARGIN_MS,
    });
    if ('stored' in hold) return completion(hold.stored as Anthropic.Message);
    while (worstCase(price, promptTokens, size) > hold.amount) {
      if (size.searches > least.searches) size.searches--;
      else size.maxTokens--;
    }
    if (call.signal?.aborted) {
      await hold.settle({ cost: 0 });
      throw new Outage('The call was stopped before it was made.');
    }

    // A call that hangs shows as an outage well before it times out. A streamed one may rightly take most of its time.
    const overdue =
      timeout > LONGEST_UNSTREAMED_MS
        ? undefined
        : setTimeout(() => void this.outages.failed(model).catch(() => undefined), timeout * OVERDUE_SHARE);
    let message: Anthropic.Message;
    try {
      message = await transmit(client, buildRequest(plan, size), timeout, call.signal);
    } catch (cause) {
      const failure = readFailure(cause, model);
      if (failure.error instanceof Outage && !call.signal?.aborted) await this.outages.failed(model);
      throw await this.fail(call, hold, failure);
    } finally {
      clearTimeout(overdue);
    }
    this.outages.answered(model);
    const { usage } = message;
    await hold.settle({ cost: costOf(price, usage), usage, response: isWorthKeeping(message) ? message : undefined });
    return completion(message);
  }

  /** Books a failed call, tells the owner if need be, and answers with the error to throw. */
  private async fail({ key, signal }: Call, hold: Hold, failure: Failure): Promise<Error> {
    await hold.settle(failure.maybeBilled ? {} : { cost: 0 });
    const isLastTry =
      failure.maybeBilled &&
      !signal?.aborted &&
      (await this.db.modelCall.count({ where: { key, status: 'estimated' } })) >= MOST_LOST_ANSWERS;
    const { error, alert } = isLastTry ? lostTooOften(failure) : failure;
    if (alert)
      await this.posts.alert(this.db, `model:${localDay(this.settings.zone)}:${error.message}`, { text: alert });
    return error;
  }
}

async function transmit(
  client: Anthropic,
  request: Anthropic.MessageCreateParamsNonStreaming,
  timeout: number,
  signal: AbortSignal | undefined,
): Promise<Anthropic.Message> {
  // The SDK's timeout ends with the headers, and a body can stall too.
  const deadline = new AbortController();
  const abort = () => deadline.abort();
  const timer = setTimeout(abort, timeout);
  signal?.addEventListener('abort', abort);
  try {
    const options = { timeout, signal: deadline.signal };
    const message = await (timeout > LONGEST_UNSTREAMED_MS
      ? client.messages.stream(request, options).finalMessage()
      : client.messages.create(request, options));
    if (!Billed.safeParse(message).success) throw new Outage('The answer was no message.');
    return message;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}
