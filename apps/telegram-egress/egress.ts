import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { Bots, isAllowedChat, type BotContext, BotContexts, TelegramClients } from '#bots';
import { Consume, type Delivery, finish, type Lease, type Outcome, postpone } from '#bus';
import { traceStep, type TurnOutcome } from '#conversations';
import { Db } from '#db';
import { Content, editFailure, laneOf, type Outgoing, type Send, SENDS, shownContent, updatePost } from '#posts';
import { clip } from '#text';
import { MINUTE_MS } from '#time';
import { DeliveryAlerts } from './alerts.js';
import { type Arrival, Courier, type Terms } from './courier.js';
import { OverShare, type Share } from './pacer.js';
import { Setbacks } from './setbacks.js';

/** Most of them are asleep in the pacer, where a busy bot must not crowd out the others. */
const CONCURRENCY = 5000;
const TOAST_LIMIT = 200;
const EDIT_WAIT_MS = 250;
/** A member who keeps asking faster than their share would otherwise build a backlog without end. */
const LONGEST_BACKLOG_MS = 15 * MINUTE_MS;
const TOO_LATE = 'It was too late to send.';

type Ending = Arrival | { status: 'silenced'; reason: string; messageIds?: number[] };

const OUTCOMES: Record<Ending['status'], TurnOutcome> = {
  sent: 'answered',
  unknown: 'delivery_unknown',
  failed: 'delivery_failed',
  silenced: 'silenced',
};

/** The one way out. */
@Controller()
export class Egress {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly telegram: TelegramClients,
    private readonly courier: Courier,
    private readonly setbacks: Setbacks,
    private readonly alerts: DeliveryAlerts,
  ) {}

  @Consume(SENDS, CONCURRENCY)
  async send(@Payload() send: Send, @Ctx() delivery: Delivery): Promise<Outcome> {
    const { post } = send;
    if (post.edit) return this.edit(send, delivery);

    const startedAt = performance.now();
    const context = await this.botContexts.of({ bot: this.bots.get(post.bot), chatId: post.chatId });
    await this.answerTap(post, context);
    if (post.tap?.toast) {
      return finish(
        traceStep(
          post.turnId,
          { stage: 'egress', verdict: 'toast', reason: post.content.text, startedAt },
          { outcome: 'answered' },
        ),
      );
    }

    const objection = send.sending ? undefined : objectionTo(post, context);
    if (objection === 'paused') return postpone(MINUTE_MS / 12, `${post.bot} is paused.`);
    const { lease } = delivery;
    let ending: Ending;
    try {
      ending = objection
        ? { status: 'silenced', reason: objection, messageIds: post.delivered }
        : await this.deliver(send, context, delivery, { share: shareOf(post, context, lease) });
    } catch (error) {
      if (!(error instanceof OverShare)) throw error;
      if (error.retryAfterMs === 0 || lease.ageMs < LONGEST_BACKLOG_MS)
        return { ...postpone(error.retryAfterMs, error.message), lane: backlogOf(post) };
      ending = { status: 'silenced', reason: error.message };
    }

    const again = ending.status === 'failed' && (await this.setbacks.anotherWay(post, ending, context, lease));
    if (again) return again;
    if (ending.status === 'unknown' && !post.anyBot) await this.alerts.unknown(post, context.chat, lease.id);
    if (ending.status === 'failed' || objection === TOO_LATE)
      await this.alerts.lost(post, context.chat, ending.reason ?? '');

    const { status, reason, messageIds } = ending;
    const content = context.chat.channel === 'playground' ? shownContent(post) : post.content;
    const reply = post.remember && status === 'sent' ? post.content.text : undefined;
    return finish(
      updatePost(post.id, { status, reason, messageIds, content }),
      traceStep(
        post.turnId,
        { stage: 'egress', verdict: status, reason, startedAt },
        { outcome: OUTCOMES[status], reply },
      ),
    );
  }

  private async edit(send: Send, delivery: Delivery): Promise<Outcome> {
    const shown = await this.db.post.findUnique({ where: { id: send.post.id } });
    if (!shown) return finish();
    if (['checking', 'queued', 'sending'].includes(shown.status))
      return postpone(EDIT_WAIT_MS, 'The post itself has not gone out yet.');

    // An earlier edit that this one has passed, while it waited for a model, must not undo it.
    const { id: workId, lane, overtaking } = delivery.lease;
    if (overtaking) await this.db.work.deleteMany({ where: { lane, id: { lt: workId } } });

    const before = Content.parse(shown.content);
    const content = { ...send.post.content, attachment: before.attachment };
    if (shown.messageIds.length === 0)
      return finish(updatePost(shown.id, { content, reason: shown.reason ?? undefined }));
    const context = await this.botContexts.of({ bot: this.bots.get(shown.bot), chatId: shown.chatId });
    const { status, reason, messageIds } = await this.deliver(
      { ...send, post: { ...send.post, content } },
      context,
      delivery,
      { shown: { messageIds: shown.messageIds, content: before } },
    );
    if (status === 'sent') return finish(updatePost(shown.id, { content, messageIds }));
    await this.alerts.editRefused(send.post, before, context.chat, reason ?? '', workId);
    return finish(updatePost(shown.id, { content: before, reason: editFailure(reason) }));
  }

  private async deliver(send: Send, { bot, chat }: BotContext, delivery: Delivery, terms: Terms): Promise<Arrival> {
    // The playground reads its posts from the table.
    if (chat.channel === 'playground')
      return { status: 'sent', messageIds: terms.shown?.messageIds ?? [delivery.lease.id % 2 ** 31] };
    if (!bot.accountId) return { status: 'failed', messageIds: [], reason: `${bot.name} has no TELEGRAM_BOT_TOKEN.` };
    return this.courier.carry(bot, chat, send, delivery, terms);
  }

  /** A late or repeated answer is refused, which harms nothing. */
  private async answerTap({ tap, content }: Outgoing, { bot, chat }: BotContext): Promise<void> {
    if (!tap || chat.channel !== 'telegram' || !bot.accountId) return;
    const text = tap.toast && content.text ? clip(content.text, TOAST_LIMIT) : undefined;
    await this.telegram
      .api(bot)
      .answerCallbackQuery(tap.id, { text })
      .catch(() => undefined);
  }
}

/** Where a member's answers wait when they have had their share, out of everybody else's way. */
function backlogOf(post: Outgoing): string {
  return `${laneOf(post)}/backlog/${post.answers}`;
}

function shareOf(post: Outgoing, { chat, ownerId }: BotContext, { lane }: Lease): Share | undefined {
  if (chat.kind !== 'group' || post.answers === undefined || post.answers === ownerId) return undefined;
  return { memberId: post.answers, isBacklog: lane === backlogOf(post) };
}

/** Why the post must not go out now, although it passed the guardrail. */
function objectionTo(
  { expiresAt, unprompted, anywhere, delivered }: Outgoing,
  { bot, chat, status, quiet }: BotContext,
): string | undefined {
  if (!anywhere && !isAllowedChat(bot, chat)) return 'The group is no longer admitted.';
  if (expiresAt && expiresAt < Date.now()) return TOO_LATE;
  if (delivered?.length) return undefined;
  if (unprompted && quiet) return 'The fleet was restored, and may have posted it before.';
  return unprompted && status === 'paused' ? 'paused' : undefined;
}
