import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { BotContexts, Bots } from '#bots';
import { Consume, type Delivery, forward, type Outcome, postpone } from '#bus';
import { traceStep } from '#conversations';
import { Refusal } from '#errors';
import { BotResting, TurnCosts } from '#models';
import { type Draft, DRAFTS, type Generation, SENDS } from '#posts';
import { Clock, MINUTE_MS } from '#time';
import { Failures } from './failures.js';
import { type Findings, silence } from './outcomes.js';
import { Rejections } from './rejections.js';
import { Release } from './release.js';
import { Reviewer } from './reviewer.js';
import { secretIn } from './secret-check.js';
import { SourceCheck } from './source-check.js';

/** Every post passes through here on its way to egress. Each part of a post gets the checks that its source calls for. */
@Controller()
export class Guardrail {
  constructor(
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly sourceCheck: SourceCheck,
    private readonly reviewer: Reviewer,
    private readonly rejections: Rejections,
    private readonly release: Release,
    private readonly failures: Failures,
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
    const { askerId } = generation;
    const context = await this.botContexts.of({ bot: this.bots.get(post.bot), chatId: post.chatId, userId: askerId });
    const review = await this.reviewer.review(context, post, generation, signal);
    const reason = [step.reason, review.reason].filter(Boolean).join('; ');
    const findings = { ...step, reason, costUsd: review.costUsd, drafts: review.rejected };
    if (review.text) {
      const content = { ...post.content, text: review.text };
      return this.release.pass({ ...draft, post: { ...post, content } }, findings, context);
    }
    if (review.fallback && post.turnId) {
      const { verdict, content } = review.fallback;
      const trace = traceStep(post.turnId, { ...findings, verdict });
      return forward(SENDS, { post: { ...post, content } }, trace);
    }
    if (askerId !== undefined && !context.chat.sandbox)
      await this.rejections.record(context.bot, post.id, askerId, review);
    return this.failures.turnDown(draft, findings);
  }
}
