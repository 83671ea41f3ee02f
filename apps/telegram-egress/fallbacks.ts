import { Injectable } from '@nestjs/common';
import type { BotContext } from '#bots';
import { forward, type Lease, type Outcome, postpone } from '#bus';
import type { SendResult } from '#channel';
import { type Outgoing, Posts, SENDS, updatePost } from '#posts';
import { MINUTE_MS } from '#time';
import { DeliveryAlerts } from './alerts.js';

const RETRY = { soonestMs: 5000, latestMs: 2 * MINUTE_MS };

/** What is left to try when a channel has refused a post. */
@Injectable()
export class Fallbacks {
  constructor(
    private readonly posts: Posts,
    private readonly alerts: DeliveryAlerts,
  ) {}

  /** Another bot, another topic or a later try. Undefined if none of them applies. */
  async next(
    post: Outgoing,
    { reason, cause, messageIds }: Extract<SendResult, { status: 'failed' }>,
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
    // General has the same readers as any topic. A reply to a member would make no sense there.
    if (post.topic && cause === 'topic_closed' && post.answers === undefined) {
      await this.alerts.topicGone(post, chat);
      return forward(SENDS, { post: { ...rest, topic: 0, replyTo: undefined } }, queued);
    }
    // Only a post with an expiry time may wait, or it could go out long after it was due.
    if (post.unprompted && post.expiresAt && cause) {
      await this.alerts.shutOut(post, chat, reason);
      const waitMs = Math.min(Math.max(ageMs / 4, RETRY.soonestMs), RETRY.latestMs);
      return { ...postpone(waitMs), message: { post: rest }, writes: [queued] };
    }
    return undefined;
  }
}
