import { Controller } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { Bots, isAllowedChat, type Standing, Standings, TelegramClients } from '#bots';
import { Consume, type Delivery, finish, forward, type Outcome, postpone } from '#bus';
import { clip, MINUTE_MS } from '#config';
import { Db } from '#db';
import { Content, type Outgoing, Posts, type Send, SENDS, shownContent, updatePost } from '#posts';
import { traceStep, type TurnOutcome } from '#turns';
import { type Arrival, Courier, type Shown } from './courier.js';

/** Most of them are asleep in the pacer, where a busy bot must not crowd out the others. */
const CONCURRENCY = 5000;
const TOAST_LIMIT = 200;
const EDIT_WAIT_MS = 250;

type Ending = Arrival | { status: 'silenced'; reason: string; messageIds?: undefined };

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
    private readonly standings: Standings,
    private readonly telegram: TelegramClients,
    private readonly courier: Courier,
    private readonly posts: Posts,
  ) {}

  @Consume(SENDS, CONCURRENCY)
  async send(@Payload() send: Send, @Ctx() delivery: Delivery): Promise<Outcome> {
    const { post } = send;
    if (post.edit) return this.edit(send, delivery);

    const startedAt = performance.now();
    const standing = await this.standings.of({ bot: this.bots.get(post.bot), chatId: post.chatId });
    await this.answerTap(post, standing);
    if (post.tap?.toast) {
      return finish(
        traceStep(
          post.turnId,
          { stage: 'egress', verdict: 'toast', reason: post.content.text, startedAt },
          { outcome: 'answered' },
        ),
      );
    }

    const objection = post.delivered?.length || send.sending ? undefined : objectionTo(post, standing);
    if (objection === 'paused') return postpone(MINUTE_MS / 12, `${post.bot} is paused.`);
    const ending: Ending = objection
      ? { status: 'silenced', reason: objection }
      : await this.deliver(send, standing, delivery);

    const detour = ending.status === 'failed' && post.anyBot ? await this.posts.detour(post, standing) : undefined;
    if (detour)
      return forward(SENDS, { post: { ...post, ...detour } }, updatePost(post.id, { status: 'queued', ...detour }));
    if (ending.status === 'unknown' && !post.anyBot) await this.reportUnknown(post, standing, delivery);

    const { status, reason, messageIds } = ending;
    const content = standing.chat.channel === 'playground' ? shownContent(post) : post.content;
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

    const before = Content.parse(shown.content);
    const content = { ...send.post.content, attachment: before.attachment };
    if (shown.messageIds.length === 0)
      return finish(updatePost(shown.id, { content, reason: shown.reason ?? undefined }));
    const standing = await this.standings.of({ bot: this.bots.get(shown.bot), chatId: shown.chatId });
    const { status, reason, messageIds } = await this.deliver(
      { ...send, post: { ...send.post, content } },
      standing,
      delivery,
      { messageIds: shown.messageIds, content: before },
    );
    return finish(
      updatePost(
        shown.id,
        status === 'sent' ? { content, messageIds } : { content: before, reason: `An edit did not apply: ${reason}` },
      ),
    );
  }

  private async deliver(send: Send, { bot, chat }: Standing, delivery: Delivery, shown?: Shown): Promise<Arrival> {
    // The playground reads its posts from the table.
    if (chat.channel === 'playground')
      return { status: 'sent', messageIds: shown?.messageIds ?? [delivery.lease.id % 2 ** 31] };
    if (!bot.accountId) return { status: 'failed', messageIds: [], reason: `${bot.name} has no TELEGRAM_BOT_TOKEN.` };
    return this.courier.carry(bot, chat, send, delivery, shown);
  }

  /** A late or repeated answer is refused, which harms nothing. */
  private async answerTap({ tap, content }: Outgoing, { bot, chat }: Standing): Promise<void> {
    if (!tap || chat.channel !== 'telegram' || !bot.accountId) return;
    const text = tap.toast && content.text ? clip(content.text, TOAST_LIMIT) : undefined;
    await this.telegram
      .api(bot)
      .answerCallbackQuery(tap.id, { text })
      .catch(() => undefined);
  }

  private reportUnknown(post: Outgoing, { chat }: Standing, { lease }: Delivery): Promise<void> {
    const text = `I can't tell whether a post by ${post.bot} arrived in ${chat.title || 'a chat'}, so I did not send it again. If it is missing there, resend it.`;
    const buttons = [[{ label: 'Resend', operation: 'posts.resend', input: { id: post.id } }]];
    return this.posts.alert(this.db, `unknown:${lease.id}`, { text, buttons });
  }
}

/** Why the post must not go out now, although it passed the guardrail. */
function objectionTo({ expiresAt, unprompted }: Outgoing, { bot, chat, status, quiet }: Standing): string | undefined {
  if (expiresAt && expiresAt < Date.now()) return 'It was too late to send.';
  if (unprompted && !isAllowedChat(bot, chat)) return 'The group is no longer admitted.';
  if (unprompted && quiet) return 'The fleet was restored, and may have posted it before.';
  return unprompted && status === 'paused' ? 'paused' : undefined;
}
