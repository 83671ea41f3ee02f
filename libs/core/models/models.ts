import { Injectable } from '@nestjs/common';
import { Bots } from '#bots';
import { waitForModel } from '#bus';
import { type BotConfig, Settings, type Tier } from '#config';
import { Db } from '#db';
import { Outage, Refusal } from '#errors';
import { Posts } from '#posts';
import type { ModelAnswer } from '#prompts';
import { Clock } from '#time';
import { type Call, limitsOf, lowerToFit, TIER_DEFAULTS } from './call.js';
import { type Completion, readVerdict, textOf, type Verdict } from './completion.js';
import { BotResting, MalformedVerdict, ModelUnavailable } from './errors.js';
import { type Failure, lostTooOften, MOST_LOST_ANSWERS } from './failures.js';
import { type Hold, Ledger } from './ledger.js';
import { ModelOutages } from './outages.js';
import { costOf, toUsd } from './prices.js';
import type { Limits, ModelRequest } from './provider.js';
import { Providers } from './providers.js';

/** A hold lasts this much longer than its call may, before the call is taken to have crashed. */
const HOLD_MARGIN_MS = 15_000;
/** A call with no answer after this share of its timeout counts as an outage, so that a hang is noticed early. */
const OVERDUE_SHARE = 1 / 3;
/** A call with a longer timeout is never overdue, because it may need most of that time. */
const LONGEST_WATCHED_MS = 120_000;

/** Every model call goes through here: priced, held in the ledger, and never paid for twice. */
@Injectable()
export class Models {
  constructor(
    private readonly settings: Settings,
    private readonly providers: Providers,
    private readonly ledger: Ledger,
    private readonly bots: Bots,
    private readonly posts: Posts,
    private readonly db: Db,
    private readonly outages: ModelOutages,
    private readonly clock: Clock,
  ) {}

  /** Refuses, naming the setting, if the provider of this tier is not set up. */
  requireSetUp(bot: BotConfig, tier: Tier): void {
    this.providers.requireSetUp(this.providers.nameFor(tier, bot));
  }

  /** The most that the request can cost, which is what the ledger would hold for it. */
  worstCaseUsd(bot: BotConfig, request: Pick<Call, 'tier'> & ModelRequest): number {
    const name = this.providers.nameFor(request.tier, bot);
    this.providers.requireSetUp(name);
    const model = this.providers.model(name);
    const { wanted } = limitsOf(request, model);
    return toUsd(costOf(model.price, model.worstUsage(model.promptCeiling(request, wanted), wanted)));
  }

  complete(call: Call): Promise<Completion> {
    return waitForModel(call, () => this.send(call, () => true));
  }

  /** A structured verdict, which is undefined if the model refused to give one. A malformed one throws. */
  async judge<Shape>(kind: Verdict<Shape>, call: Call): Promise<{ verdict: Shape | undefined; costUsd: number }> {
    const isValid = (answer: ModelAnswer) => answer.stopReason === 'refusal' || readVerdict(kind, answer) !== undefined;
    const completion = await waitForModel(call, () => this.send({ ...call, schema: kind.schema }, isValid));
    if (completion.stopReason === 'context_full') throw new Refusal('That is too long for the model to read.');
    if (!isValid(completion)) throw new MalformedVerdict(`The ${call.purpose} verdict was malformed.`);
    return { verdict: readVerdict(kind, completion), costUsd: completion.costUsd };
  }

  private async send(call: Call & ModelRequest, shouldStore: (answer: ModelAnswer) => boolean): Promise<Completion> {
    const name = this.providers.nameFor(call.tier, call.bot);
    this.providers.requireSetUp(name);
    const model = this.providers.model(name);
    if (call.web && !model.canSearchWeb) throw new ModelUnavailable(`The model ${name} cannot search the web.`);
    if (!call.evenIfResting && (await this.bots.status(call.bot.name)) !== 'active') throw new BotResting();

    const { wanted, least } = limitsOf(call, model);
    const promptTokens = model.promptCeiling(call, wanted);
    const worstCase = (limits: Limits) => costOf(model.price, model.worstUsage(promptTokens, limits));
    const timeoutMs = call.timeoutMs ?? TIER_DEFAULTS[call.tier].timeoutMs;
    const completionOf = (answer: ModelAnswer, { searches }: Limits) => ({
      ...answer,
      text: textOf(answer),
      costUsd: toUsd(costOf(model.price, answer.usage)),
      searchesAllowed: searches,
    });
    const hold = await this.ledger.reserve({
      ...call,
      hold: worstCase(wanted),
      least: worstCase(least),
      model: name,
      lifeMs: timeoutMs + HOLD_MARGIN_MS,
    });
    if ('stored' in hold) return completionOf(hold.stored as ModelAnswer, wanted);
    if (call.signal?.aborted) {
      await hold.settle({ cost: 0 });
      throw new Outage('The call was stopped before it was made.');
    }

    const limits = lowerToFit(wanted, least, (lowered) => worstCase(lowered) <= hold.amount);
    const reportOverdue = () => void this.outages.failed(name).catch(() => undefined);
    const overdue = timeoutMs > LONGEST_WATCHED_MS ? undefined : setTimeout(reportOverdue, timeoutMs * OVERDUE_SHARE);
    let answer: ModelAnswer;
    try {
      answer = await withDeadline(timeoutMs, call.signal, (signal) => model.send(call, limits, { timeoutMs, signal }));
    } catch (cause) {
      const failure = model.readFailure(cause);
      if (failure.error instanceof Outage && !call.signal?.aborted) await this.outages.failed(name);
      throw await this.bookFailure(call, hold, failure);
    } finally {
      clearTimeout(overdue);
    }
    this.outages.answered(name);
    const { usage } = answer;
    await hold.settle({ cost: costOf(model.price, usage), usage, response: shouldStore(answer) ? answer : undefined });
    return completionOf(answer, limits);
  }

  /** Books a failed call, alerts the owner if needed, and returns the error to throw. */
  private async bookFailure({ key, signal }: Call, hold: Hold, failure: Failure): Promise<Error> {
    await hold.settle(failure.maybeBilled ? {} : { cost: 0 });
    const isLastTry =
      failure.maybeBilled &&
      !signal?.aborted &&
      (await this.db.modelCall.count({ where: { key, status: 'estimated' } })) >= MOST_LOST_ANSWERS;
    const { error, alert } = isLastTry ? lostTooOften(failure) : failure;
    if (alert)
      await this.posts.alert(this.db, `model:${this.clock.today(this.settings.zone)}:${error.message}`, {
        text: alert,
      });
    return error;
  }
}

/** A client library's own timeout ends when the headers arrive, but the body can stall too. */
async function withDeadline<Result>(
  timeoutMs: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController();
  const abort = () => deadline.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener('abort', abort);
  try {
    return await work(deadline.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}
