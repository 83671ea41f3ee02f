import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { Bots, isAllowedChat, type BotContext, BotContexts } from '#bots';
import { Consume, type Delivery, dropOvertaken, finish, type Lease, type Outcome, postpone } from '#bus';
import { Channels, OverShare, type Share } from '#channel';
import { rewriteReply, traceStep, type TurnOutcome } from '#conversations';
import { Db } from '#db';
import {
  editFailure,
  findPost,
  isOnItsWay,
  laneOf,
  type Outgoing,
  type Send,
  SENDS,
  shownContent,
  updatePost,
} from '#posts';
import { Clock, MINUTE_MS } from '#time';
import { DeliveryAlerts } from './alerts.js';
import { Fallbacks } from './fallbacks.js';
import { type FinalResult, PostSender } from './post-sender.js';

/** High, because most sends are only waiting for a rate limit, and a busy bot must not hold up the others. */
const CONCURRENCY = 5000;
const EDIT_WAIT_MS = 250;
/** A member who keeps asking faster than their share would otherwise build a backlog without end. */
const LONGEST_BACKLOG_MS = 15 * MINUTE_MS;
const TOO_LATE = 'It was too late to send.';

type Ending = FinalResult | { status: 'silenced'; reason: string; messageIds?: string[] };

const OUTCOMES: Record<Ending['status'], TurnOutcome> = {
  sent: 'answered',
  unknown: 'delivery_unknown',
  failed: 'delivery_failed',
  silenced: 'silenced',
};

/** Delivers checked posts and edits. No other service posts. */
@Controller()
export class Egress {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly channels: Channels,
    private readonly sender: PostSender,
    private readonly fallbacks: Fallbacks,
    private readonly alerts: DeliveryAlerts,
    private readonly clock: Clock,
  ) {}

  @Consume(SENDS, CONCURRENCY)
  async send(@Payload() send: Send, @Ctx() delivery: Delivery): Promise<Outcome> {
    const { post } = send;
    if (post.edit) return this.edit(send, delivery);

    const startedAt = performance.now();
    const context = await this.botContexts.of({ bot: this.bots.get(post.bot), chatId: post.chatId });
    const channel = this.channels.of(context.chat);
    if (post.tap) await channel.answerTap(context.bot, post.tap.id, post.tap.toast ? post.content.text : undefined);
    if (post.tap?.toast) {
      return finish(
        traceStep(
          post.turnId,
          { stage: 'egress', verdict: 'toast', reason: post.content.text, startedAt },
          { outcome: 'answered' },
        ),
      );
    }

    const held = send.sending ? undefined : reasonToHold(post, context, this.clock.now());
    if (held === 'paused') return postpone(MINUTE_MS / 12, `${post.bot} is paused.`);
    const { lease } = delivery;
    let ending: Ending;
    try {
      ending = held
        ? { status: 'silenced', reason: held, messageIds: post.delivered }
        : await this.sender.send(send, context, delivery, { share: shareOf(post, context, lease) });
    } catch (error) {
      if (!(error instanceof OverShare)) throw error;
      if (error.retryAfterMs === 0 || lease.ageMs < LONGEST_BACKLOG_MS)
        return { ...postpone(error.retryAfterMs, error.message), lane: backlogOf(post) };
      ending = { status: 'silenced', reason: error.message };
    }

    const again = ending.status === 'failed' && (await this.fallbacks.next(post, ending, context, lease));
    if (again) return again;
    if (ending.status === 'unknown' && !post.anyBot) await this.alerts.unknown(post, context.chat, lease.id);
    if (ending.status === 'failed' || held === TOO_LATE)
      await this.alerts.lost(post, context.chat, ending.reason ?? '');

    const { status, reason, messageIds } = ending;
    const content = channel.showsStoredPosts ? shownContent(post) : post.content;
    const reply = post.remember && status === 'sent' ? post.content.text : undefined;
    return finish(
      updatePost(post.id, { status, reason, messageIds, content }),
      traceStep(
        post.turnId,
        { stage: 'egress', verdict: status, reason, startedAt },
        { outcome: status === 'sent' && post.lastResort ? 'unsupported' : OUTCOMES[status], reply },
      ),
    );
  }

  private async edit(send: Send, delivery: Delivery): Promise<Outcome> {
    const shown = await findPost(this.db, { id: send.post.id });
    if (!shown) return finish();
    if (isOnItsWay(shown)) return postpone(EDIT_WAIT_MS, 'The post itself has not gone out yet.');

    // This edit overtook earlier ones that are waiting for a model. They are dropped, or they would undo it.
    await dropOvertaken(this.db, delivery.lease);

    const before = shown.content;
    const content = { ...send.post.content, attachment: before.attachment };
    if (shown.messageIds.length === 0)
      return finish(updatePost(shown.id, { content, reason: shown.reason ?? undefined }));
    const context = await this.botContexts.of({ bot: this.bots.get(shown.bot), chatId: shown.chatId });
    const { status, reason, messageIds } = await this.sender.send(
      { ...send, post: { ...send.post, content } },
      context,
      delivery,
      { shown: { messageIds: shown.messageIds, content: before } },
    );
    if (status === 'sent') {
      await rewriteReply(this.db, shown.turnId, { from: before.text, to: content.text });
      return finish(updatePost(shown.id, { content, messageIds }));
    }
    await this.alerts.editRefused(send.post, before, context.chat, reason ?? '', delivery.lease.id);
    return finish(updatePost(shown.id, { content: before, reason: editFailure(reason) }));
  }
}

/** Where a member's answers wait once they have used their share, so that they delay nobody else's. */
function backlogOf(post: Outgoing): string {
  return `${laneOf(post)}/backlog/${post.answers}`;
}

function shareOf(post: Outgoing, { chat, ownerId }: BotContext, { lane }: Lease): Share | undefined {
  if (chat.kind !== 'group' || post.answers === undefined || post.answers === ownerId) return undefined;
  return { memberId: post.answers, isBacklog: lane === backlogOf(post) };
}

/** Why the post must not go out now, although it passed the guardrail. */
function reasonToHold(
  { expiresAt, unprompted, anywhere, delivered }: Outgoing,
  { bot, chat, status, quiet }: BotContext,
  now: number,
): string | undefined {
  if (!anywhere && !isAllowedChat(bot, chat)) return 'The group is no longer admitted.';
  if (expiresAt && expiresAt < now) return TOO_LATE;
  if (delivered?.length) return undefined;
  if (unprompted && quiet) return 'The fleet was restored, and may have posted it before.';
  return unprompted && status === 'paused' ? 'paused' : undefined;
}
