import { Injectable } from '@nestjs/common';
import type { BotContext } from '#bots';
import { forward, type Lease, type Outcome, postpone } from '#bus';
import { type Outgoing, Posts, SENDS, updatePost } from '#posts';
import { MINUTE_MS } from '#time';
import { DeliveryAlerts } from './alerts.js';
import type { Arrival } from './courier.js';

const TOPIC_GONE = /message thread not found|TOPIC_(?:CLOSED|DELETED)/i;
const SHUT_OUT = /\b403\b|chat not found|not enough rights|no rights|CHAT_(?:WRITE_FORBIDDEN|RESTRICTED)/i;
const RETRY = { soonestMs: 5000, latestMs: 2 * MINUTE_MS };

/** What is left to try when Telegram has refused a post. */
@Injectable()
export class Setbacks {
  constructor(
    private readonly posts: Posts,
    private readonly alerts: DeliveryAlerts,
  ) {}

  /** Undefined when nothing is. */
  async anotherWay(
    post: Outgoing,
    { reason = '', messageIds }: Arrival,
    context: BotContext,
    { ageMs }: Lease,
  ): Promise<Outcome | undefined> {
    const { chat } = context;
    if (post.anyBot) {
      const detour = await this.posts.detour(post, context);
      return (
        detour && forward(SENDS, { post: { ...post, ...detour } }, updatePost(post.id, { status: 'queued', ...detour }))
      );
    }
    if (chat.kind !== 'group') return undefined;

    const rest = { ...post, delivered: messageIds };
    const queued = updatePost(post.id, { status: 'queued', reason });
    // General has the same readers as any topic. A reply to a member means nothing there.
    if (post.topic && TOPIC_GONE.test(reason) && post.answers === undefined) {
      await this.alerts.topicGone(post, chat);
      return forward(SENDS, { post: { ...rest, topic: 0, replyTo: undefined } }, queued);
    }
    // Only a post that says when it is too late can safely wait.
    if (post.unprompted && post.expiresAt && (SHUT_OUT.test(reason) || TOPIC_GONE.test(reason))) {
      await this.alerts.shutOut(post, chat, reason);
      const waitMs = Math.min(Math.max(ageMs / 4, RETRY.soonestMs), RETRY.latestMs);
      return { ...postpone(waitMs), message: { post: rest }, writes: [queued] };
    }
    return undefined;
  }
}
