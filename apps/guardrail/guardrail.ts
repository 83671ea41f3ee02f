import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { Consume, type Delivery, type Outcome, postpone } from '#bus';
import { Refusal } from '#errors';
import { BotResting, TurnCosts } from '#models';
import { type Draft, DRAFTS, type Generation, secretIn } from '#posts';
import { Hooks } from '#skill';
import { Clock, MINUTE_MS } from '#time';
import { Failures } from './failures.js';
import { lastResort } from './last-resort.js';
import { type Findings, silence } from './outcomes.js';
import { Rejections } from './rejections.js';
import { Release } from './release.js';
import { Reviewer } from './reviewer.js';
import { SourceCheck } from './source-check.js';

/** Every post passes through here on its way to egress. Each part of a post gets the checks that its source calls for. */
@Controller()
export class Guardrail {
  constructor(
    private readonly sourceCheck: SourceCheck,
    private readonly reviewer: Reviewer,
    private readonly rejections: Rejections,
    private readonly release: Release,
    private readonly failures: Failures,
    private readonly hooks: Hooks,
    private readonly costs: TurnCosts,
    private readonly clock: Clock,
  ) {}

  @Consume(DRAFTS)
  async check(@Payload() draft: Draft, @Ctx() delivery: Delivery): Promise<Outcome> {
    const { signal } = delivery;
    const { post, generation } = draft;
    const step = { stage: 'guardrail', startedAt: performance.now() };
    if (post.expiresAt && post.expiresAt < this.clock.now()) {
      await this.failures.reportLoss(draft, 'was not checked until it was too late to send');
      return silence(post, { ...step, reason: 'It was too late to send.' }, 'too_old');
    }
    // The reviewer looks for secrets in a model's text, since it can have that text written again.
    const secret = secretIn(generation ? { ...post.content, text: '' } : post.content);
    if (secret) return this.failures.turnDown(draft, { ...step, reason: `It holds a secret (${secret}).` });

    try {
      const { content, reason } = await this.sourceCheck.check(draft, signal);
      if (!content) return await this.failures.turnDown(draft, { ...step, reason });
      const findings = reason ? { ...step, reason: await this.failures.reportWithheld(post, reason) } : step;
      const checked = { ...draft, post: { ...post, content } };
      return await (generation
        ? this.review(checked, generation, findings, signal)
        : this.release.pass(checked, findings));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error instanceof BotResting && post.unprompted) {
        await delivery.stepAside();
        return postpone(MINUTE_MS / 4, error.message);
      }
      const costUsd = await this.costs.untraced(post.turnId ?? null);
      return this.failures.explain(draft, error, {
        ...step,
        reason: error.message,
        costUsd,
        drafts: [post.content.text],
      });
    }
  }

  private async review(draft: Draft, generation: Generation, step: Findings, signal: AbortSignal): Promise<Outcome> {
    const { post } = draft;
    const { askerId, question } = generation;
    const review = await this.reviewer.review(post, generation, signal);
    const { context, ruling, rejected } = review;
    const reason = [step.reason, review.reason].filter(Boolean).join('; ');
    const findings = { ...step, reason, costUsd: review.costUsd, drafts: rejected };
    if (!ruling.fault) {
      const content = { ...post.content, text: ruling.text };
      return this.release.pass({ ...draft, post: { ...post, content } }, findings, context);
    }
    const { turnId } = post;
    if (ruling.fault === 'facts' && turnId && !post.edit) {
      const { topic } = ruling;
      const isPassedOn = await this.hooks.onUnsupported({ turnId, question, askerId, context, post, topic });
      const content = { text: await lastResort(question, rejected, isPassedOn), source: 'code' } as const;
      return this.release.pass({ generation, post: { ...post, content, lastResort: true } }, findings, context);
    }
    if (ruling.fault !== 'facts' && askerId !== undefined && !context.chat.sandbox)
      await this.rejections.record(context.bot, post.id, askerId, review);
    return this.failures.turnDown(draft, findings);
  }
}
