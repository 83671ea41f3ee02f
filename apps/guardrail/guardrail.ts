import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { Approvals, PostApproval } from '#approvals';
import { Bots, type Standing, Standings } from '#bots';
import { Consume, type Delivery, finish, forward, type Outcome, postpone } from '#bus';
import { DAY_MS, MINUTE_MS, Refusal } from '#config';
import { Db } from '#db';
import { BotResting } from '#models';
import { type Draft, DRAFTS, type Outgoing, Posts, SENDS, updatePost } from '#posts';
import { redactSecrets } from '#secrets';
import { Replies } from '#skill';
import { type Step, traceStep, type TurnOutcome, Turns } from '#turns';
import { admission } from './admission.js';
import { Rejections } from './rejections.js';
import { Reviewer } from './reviewer.js';
import { secretIn } from './secret-check.js';

type Findings = Omit<Step, 'verdict'>;

/** Nothing reaches egress but through here. A model's text gets every check; a template gets the secret check. */
@Controller()
export class Guardrail {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly standings: Standings,
    private readonly reviewer: Reviewer,
    private readonly rejections: Rejections,
    private readonly approvals: Approvals,
    private readonly postApproval: PostApproval,
    private readonly replies: Replies,
    private readonly posts: Posts,
    private readonly turns: Turns,
  ) {}

  @Consume(DRAFTS)
  async check(@Payload() draft: Draft, @Ctx() { signal }: Delivery): Promise<Outcome> {
    const { post, generation, approval } = draft;
    const step = { stage: 'guardrail', startedAt: performance.now() };
    if (post.expiresAt && post.expiresAt < Date.now())
      return silence(post, { ...step, reason: 'It was too late to send.' }, 'too_old');

    if (!generation) {
      const secret = secretIn(post.content);
      if (secret) return silence(post, { ...step, reason: `It holds a secret (${secret}).` });
      if (!approval && !post.unprompted) return release(post, step);
    }
    const standing = await this.standings.of({
      bot: this.bots.get(post.bot),
      chatId: post.chatId,
      userId: generation?.askerId,
    });
    if (!generation) return this.pass(draft, standing, step);

    try {
      const review = await this.reviewer.review(standing, post, generation, signal);
      const findings = { ...step, reason: review.reason, costUsd: review.costUsd, drafts: review.rejected };
      if (review.text)
        return await this.pass(
          { ...draft, post: { ...post, content: { ...post.content, text: review.text } } },
          standing,
          findings,
        );
      if (review.doubt && post.turnId) {
        const trace = traceStep(post.turnId, { ...findings, verdict: 'unsupported' });
        return forward(SENDS, { post: { ...post, content: admission(review.doubt, standing) } }, trace);
      }
      if (generation.askerId !== undefined && standing.chat.channel === 'telegram') {
        await this.rejections.record(standing.bot, post.id, generation.askerId, review);
      }
      if (approval && !post.turnId && standing.chat.channel === 'telegram') {
        const text = `A draft by ${post.bot} did not pass the checks, so no card will come for it: ${review.reason}.`;
        await this.posts.alert(this.db, `no-card:${post.id}`, { text });
      }
      return silence(post, findings);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error instanceof BotResting && post.unprompted) return postpone(MINUTE_MS / 4, error.message);
      const costUsd = await this.turns.untracedCost(post.turnId ?? null);
      return this.explain(draft, error, { ...step, reason: error.message, costUsd, drafts: [post.content.text] });
    }
  }

  /** Approval follows checking, so that the approver sees exactly what would be posted. */
  private async pass(
    { post, generation, approval }: Draft,
    { supervised, chat }: Standing,
    findings: Findings,
  ): Promise<Outcome> {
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
      expiresAt: lapsesAt ? new Date(lapsesAt) : undefined,
    };
    await this.db.transact(async (tx) => {
      // With the approval, not with the outcome: a quick decision must not be overwritten.
      await tx.post.updateMany({ where: { id: post.id, status: 'checking' }, data: { status: 'awaiting_approval' } });
      if (post.turnId)
        await tx.turn.updateMany({
          where: { id: post.turnId, outcome: 'pending' },
          data: { outcome: 'awaiting_approval' },
        });
      await this.approvals.request(tx, kind, payload, request);
    });
    return finish(traceStep(post.turnId, { ...findings, verdict: 'awaiting approval' }));
  }

  /** The draft could not be judged, so it stays unsent. Whoever asked is told why, in its place. */
  private async explain({ post, generation }: Draft, refusal: Refusal, findings: Findings): Promise<Outcome> {
    const { turnId } = post;
    if (!turnId) return silence(post, findings);
    const { outcome, notice } = await this.replies.noticeOf(
      { ...post, turnId, from: { id: generation?.askerId ?? '' } },
      refusal,
    );
    if (!notice) return silence(post, findings, outcome);
    const trace = traceStep(turnId, { ...findings, verdict: 'not judged' }, { outcome });
    return forward(SENDS, { post: { ...post, content: { text: redactSecrets(notice) }, remember: false } }, trace);
  }
}

function release(post: Outgoing, findings: Findings): Outcome {
  return forward(SENDS, { post }, traceStep(post.turnId, { ...findings, verdict: 'passed' }));
}

function silence(post: Outgoing, findings: Findings, outcome: TurnOutcome = 'silenced'): Outcome {
  const trace = traceStep(post.turnId, { ...findings, verdict: 'silenced' }, { outcome });
  return post.edit ? finish() : finish(trace, updatePost(post.id, { status: 'silenced', reason: findings.reason }));
}
