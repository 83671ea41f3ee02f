import { Injectable } from '@nestjs/common';
import { Limits } from '#bots';
import { finish, forward, type Outcome, type Write } from '#bus';
import { type Step, traceStep, type TurnOutcome, type Update } from '#conversations';
import { newId } from '#db';
import type { Refusal } from '#errors';
import { BotResting, ModelUnavailable, OverBudget, TurnCosts } from '#models';
import { type Content, DRAFTS, insertPost, linksIn, type Outgoing, type Source } from '#posts';
import { HOUR_MS } from '#time';
import type { Reply } from './operation.js';

interface Extra {
  outcome?: TurnOutcome;
  /** For a reply that names no source of its own. */
  source?: Source;
  replyQuotesOthers?: boolean;
}

/** Ends a request: its reply goes on to the guardrail, in the same place in the conversation. */
@Injectable()
export class Replies {
  constructor(
    private readonly limits: Limits,
    private readonly costs: TurnCosts,
  ) {}

  send(update: Update, reply: Reply, step: Step, extra: Extra = {}): Outcome {
    const { source, ...change } = extra;
    const { turnId, bot, chatId, topic, messageId, tap, from } = update;
    const trace = (outcome?: TurnOutcome): Write => traceStep(turnId, step, { outcome, ...change });
    // A tap is always answered, or its button would keep spinning.
    if (!reply && !tap) return finish(trace('answered'));

    const { generation, approval, remember, ...content } = typeof reply === 'object' ? reply : { text: reply ?? '' };
    const shown = withSource({ source, ...content }, update);
    const post: Outgoing = {
      id: newId(),
      bot,
      chatId,
      topic,
      turnId,
      content: shown,
      remember,
      answers: from.id,
      anywhere: update.anywhere,
    };
    if (tap) post.tap = { id: tap.id, toast: typeof reply !== 'object' };
    else post.replyTo = messageId || undefined;
    return forward(DRAFTS, { post, generation, approval }, trace(), ...(post.tap?.toast ? [] : [insertPost(post)]));
  }

  /** Tells the sender why the request was refused. */
  async refuse(update: Update, refusal: Refusal, step: Omit<Step, 'verdict'>): Promise<Outcome> {
    const { outcome, notice } = await this.noticeOf(update, refusal);
    const costUsd = await this.costs.untraced(update.turnId);
    return this.send(update, notice, { ...step, verdict: 'refused', reason: refusal.message, costUsd }, { outcome });
  }

  /** A refusal that would repeat with every message is said to each person once an hour. */
  async noticeOf(
    {
      bot,
      chatId,
      from,
      turnId,
      tap,
      command,
    }: Pick<Update, 'bot' | 'chatId' | 'turnId' | 'command'> & { from: { id: string }; tap?: object },
    refusal: Refusal,
  ): Promise<{ outcome?: TurnOutcome; notice?: string }> {
    const outcome = outcomeOf(refusal);
    const repeats = outcome !== undefined && outcome !== 'no_model' && !tap;
    // Any of the group's bots may be the one to refuse a bare command.
    const speaker = command?.fingerprint && outcome === 'not_allowed' ? '' : bot;
    const isDue =
      !repeats ||
      (await this.limits.isFirst(`notice/${speaker}/${chatId}/${from.id}/${refusal.message}`, turnId, HOUR_MS));
    return { ...(outcome && { outcome }), notice: isDue ? refusal.message : undefined };
  }
}

/**
 * A reply must not wait for a model just because its operation named no source, so its links are treated as a member's
 * words. So is whatever the reply repeats of what they typed.
 */
function withSource(content: Content, { text: typed }: Update): Content {
  const { source, markdown, header, text, footer, quotations = [] } = content;
  // A model's text has checks of its own, and the lines around it are judged unless they name their source.
  if (markdown) return content;
  const shown = [header, text, footer].join('\n');
  const unknown = source ? [] : [...(shown.includes(typed) ? [typed] : []), ...linksIn(shown)];
  return { ...content, source: source ?? 'code', quotations: [...quotations, ...unknown].filter(Boolean) };
}

function outcomeOf(refusal: Refusal): TurnOutcome | undefined {
  if (refusal instanceof OverBudget) return 'over_budget';
  if (refusal instanceof BotResting) return 'read_only';
  if (refusal instanceof ModelUnavailable) return 'no_model';
  return refusal.code === 'forbidden' ? 'not_allowed' : undefined;
}
