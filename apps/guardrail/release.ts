import { Injectable } from '@nestjs/common';
import { Approvals, heldPostKey, PostApproval } from '#approvals';
import { Bots, type BotContext, BotContexts } from '#bots';
import { finish, type Outcome } from '#bus';
import { changeOutcome, traceStep } from '#conversations';
import { Db } from '#db';
import { type Draft, holdPostForApproval } from '#posts';
import { Clock, DAY_MS } from '#time';
import { type Findings, send } from './outcomes.js';

/** Sends on a draft that has passed its checks, or asks for its approval. */
@Injectable()
export class Release {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly approvals: Approvals,
    private readonly postApproval: PostApproval,
    private readonly clock: Clock,
  ) {}

  /** Approval follows checking, so that the approver sees exactly what would be posted. */
  async pass({ post, generation, approval }: Draft, findings: Findings, known?: BotContext): Promise<Outcome> {
    if (!generation && !approval && !post.unprompted) return send(post, findings);
    const { supervised, chat } =
      known ?? (await this.botContexts.of({ bot: this.bots.get(post.bot), chatId: post.chatId }));
    const isSupervised = supervised && (generation || post.unprompted) && chat.kind === 'group';
    if (approval === 'given' || (!approval && !isSupervised)) return send(post, findings);

    const kind = this.approvals.kind(approval?.kind ?? this.postApproval.kind.name);
    const question = post.remember ? generation?.question : undefined;
    const payload = kind.payload.parse({ chatTitle: chat.title || 'its group', question, ...approval?.payload, post });
    const lapsesAt = post.expiresAt ?? (post.turnId && this.clock.now() + DAY_MS);
    const request = {
      bot: post.bot,
      key: heldPostKey(post.id),
      origin: post,
      expiresAt: lapsesAt ? new Date(lapsesAt) : undefined,
    };
    await this.db.transact(async (tx) => {
      // Set in this transaction, because a later write could overwrite a quick decision.
      const isHeld = await holdPostForApproval(tx, post.id);
      // It has its card already, or was withdrawn during the checks.
      if (!isHeld) return;
      await changeOutcome(tx, post.turnId, { from: 'pending', to: 'awaiting_approval' });
      await this.approvals.request(tx, kind, payload, request);
    });
    return finish(traceStep(post.turnId, { ...findings, verdict: 'awaiting approval' }));
  }
}
