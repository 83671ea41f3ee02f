import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { Approvals, PostApproval } from '#approvals';
import { Bots, type BotContext, BotContexts, isPrivateChat } from '#bots';
import { Consume, type Delivery, finish, forward, type Outcome, postpone } from '#bus';
import { Settings } from '#config';
import { type Step, traceStep, type TurnOutcome, Turns } from '#conversations';
import { Db } from '#db';
import { Refusal } from '#errors';
import { BotResting } from '#models';
import { type Draft, DRAFTS, editFailure, type Generation, type Outgoing, Posts, SENDS, updatePost } from '#posts';
import { redactSecrets } from '#secrets';
import { Replies } from '#skill';
import { DAY_MS, localDay, MINUTE_MS } from '#time';
import { Rejections } from './rejections.js';
import { Reviewer } from './reviewer.js';
import { secretIn } from './secret-check.js';
import { SourceCheck } from './source-check.js';

type Findings = Omit<Step, 'verdict'>;

const NOT_POSTED =
  "I wrote an answer, but it did not pass my checks, so I haven't posted it. Try asking in other words.";

/** Nothing reaches egress but through here. Each part of a post gets the checks that its source calls for. */
@Controller()
export class Guardrail {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly settings: Settings,
    private readonly sourceCheck: SourceCheck,
    private readonly reviewer: Reviewer,
    private readonly rejections: Rejections,
    private readonly approvals: Approvals,
    private readonly postApproval: PostApproval,
    private readonly replies: Replies,
    private readonly posts: Posts,
    private readonly turns: Turns,
  ) {}

  @Consume(DRAFTS)
  async check(@Payload() draft: Draft, @Ctx() delivery: Delivery): Promise<Outcome> {
    const { signal } = delivery;
    const { post, generation } = draft;
    const step = { stage: 'guardrail', startedAt: performance.now() };
    if (post.expiresAt && post.expiresAt < Date.now()) {
      await this.reportLoss(draft, 'was not checked until it was too late to send');
      return silence(post, { ...step, reason: 'It was too late to send.' }, 'too_old');
    }
    // The reviewer looks for secrets in a model's text, since it can have that text written again.
    const secret = secretIn(generation ? { ...post.content, text: '' } : post.content);
    if (secret) return this.turnDown(draft, { ...step, reason: `It holds a secret (${secret}).` });

    try {
      const { content, reason } = await this.sourceCheck.check(draft, signal);
      if (!content) return await this.turnDown(draft, { ...step, reason });
      const findings = reason ? { ...step, reason: await this.reportWithheld(post, reason) } : step;
      const checked = { ...draft, post: { ...post, content } };
      return await (generation ? this.review(checked, generation, findings, signal) : this.pass(checked, findings));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error instanceof BotResting && post.unprompted) {
        await delivery.stepAside();
        return postpone(MINUTE_MS / 4, error.message);
      }
      const costUsd = await this.turns.untracedCost(post.turnId ?? null);
      return this.explain(draft, error, { ...step, reason: error.message, costUsd, drafts: [post.content.text] });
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
      return this.pass({ ...draft, post: { ...post, content } }, findings, context);
    }
    if (review.fallback && post.turnId) {
      const { verdict, content } = review.fallback;
      const trace = traceStep(post.turnId, { ...findings, verdict });
      return forward(SENDS, { post: { ...post, content } }, trace);
    }
    if (askerId !== undefined && context.chat.channel === 'telegram')
      await this.rejections.record(context.bot, post.id, askerId, review);
    return this.turnDown(draft, findings);
  }

  /** Approval follows checking, so that the approver sees exactly what would be posted. */
  private async pass({ post, generation, approval }: Draft, findings: Findings, known?: BotContext): Promise<Outcome> {
    if (!generation && !approval && !post.unprompted) return release(post, findings);
    const { supervised, chat } =
      known ?? (await this.botContexts.of({ bot: this.bots.get(post.bot), chatId: post.chatId }));
    const isSupervised = supervised && (generation || post.unprompted) && chat.kind === 'group';
    if (approval === 'given' || (!approval && !isSupervised)) return release(post, findings);

    const kind = this.approvals.kind(approval?.kind ?? this.postApproval.kind.name);
    const question = post.remember ? generation?.question : undefined;
    const payload = kind.payload.parse({ chatTitle: chat.title || 'its group', question, ...approval?.payload, post });
    const lapsesAt = post.expiresAt ?? (post.turnId && Date.now() + DAY_MS);
    const request = {
      bot: post.bot,
      key: `post:${post.id}`,
      origin: post,
      isPrivate: isPrivateChat(chat),
      expiresAt: lapsesAt ? new Date(lapsesAt) : undefined,
    };
    await this.db.transact(async (tx) => {
      // With the approval, not with the outcome: a quick decision must not be overwritten.
      const { count } = await tx.post.updateMany({
        where: { id: post.id, status: 'checking' },
        data: { status: 'awaiting_approval' },
      });
      // It has its card already, or was withdrawn during the checks.
      if (count === 0) return;
      if (post.turnId)
        await tx.turn.updateMany({
          where: { id: post.turnId, outcome: 'pending' },
          data: { outcome: 'awaiting_approval' },
        });
      await this.approvals.request(tx, kind, payload, request);
    });
    return finish(traceStep(post.turnId, { ...findings, verdict: 'awaiting approval' }));
  }

  /** The draft failed a check. Whoever asked is told so in its place, and otherwise the owner is. */
  private async turnDown(draft: Draft, findings: Findings): Promise<Outcome> {
    const { post } = draft;
    if (post.turnId && !post.edit) return replace(post, NOT_POSTED, { ...findings, verdict: 'silenced' }, 'silenced');
    await this.reportLoss(draft, `did not pass the checks: ${findings.reason}`);
    return silence(post, findings);
  }

  /** The draft could not be judged, so it stays unsent. */
  private async explain(draft: Draft, refusal: Refusal, findings: Findings): Promise<Outcome> {
    const { post } = draft;
    const { turnId, answers = '' } = post;
    if (!turnId) {
      await this.reportLoss(draft, `could not be checked: ${refusal.message}`);
      return silence(post, findings);
    }
    const { outcome, notice } = await this.replies.noticeOf({ ...post, turnId, from: { id: answers } }, refusal);
    return notice
      ? replace(post, notice, { ...findings, verdict: 'not judged' }, outcome)
      : silence(post, findings, outcome);
  }

  /** A lost card is reported each time. Other posts can fail in dozens, so one alert a day stands for a bot's. */
  private async reportLoss({ post, approval }: Draft, why: string): Promise<void> {
    const { chat } = await this.botContexts.of({ bot: this.bots.get(post.bot), chatId: post.chatId });
    // An alert that itself fails raises no other.
    if (post.anyBot || chat.channel === 'playground') return;
    const cause = redactSecrets(why).replace(/\.$/, '');
    const [key, text] = approval
      ? [`no-card:${post.id}`, `A draft by ${post.bot} ${cause}. No card will come for it.`]
      : [
          `not-posted:${post.bot}:${localDay(this.settings.zone)}`,
          `${post.edit ? 'An edit' : 'A post'} by ${post.bot} ${cause}. The portal lists it under Posts, with any others of today.`,
        ];
    await this.posts.alert(this.db, key, { text });
  }

  private async reportWithheld(post: Outgoing, reason: string): Promise<string> {
    const { chat } = await this.botContexts.of({ bot: this.bots.get(post.bot), chatId: post.chatId });
    const text = `Part of a post by ${post.bot} in ${chat.title || 'a group'} was withheld, because ${redactSecrets(reason)}`;
    if (chat.channel !== 'playground')
      await this.posts.alert(this.db, `withheld:${post.bot}:${localDay(this.settings.zone)}`, { text });
    return `part withheld: ${reason}`;
  }
}

/** Sends our own words in place of a turn's reply. */
function replace(post: Outgoing, text: string, step: Step, outcome?: TurnOutcome): Outcome {
  const content = { text: redactSecrets(text), source: 'code' } as const;
  return forward(SENDS, { post: { ...post, content, remember: false } }, traceStep(post.turnId, step, { outcome }));
}

function release(post: Outgoing, findings: Findings): Outcome {
  return forward(SENDS, { post }, traceStep(post.turnId, { ...findings, verdict: 'passed' }));
}

function silence(post: Outgoing, findings: Findings, outcome: TurnOutcome = 'silenced'): Outcome {
  const trace = traceStep(post.turnId, { ...findings, verdict: 'silenced' }, { outcome });
  if (post.edit) return finish(updatePost(post.id, { reason: editFailure(findings.reason) }));
  return finish(trace, updatePost(post.id, { status: 'silenced', reason: findings.reason }));
}
