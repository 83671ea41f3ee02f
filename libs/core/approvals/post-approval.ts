import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bus } from '#bus';
import { changeOutcome } from '#conversations';
import { Db } from '#db';
import { Outage, Refusal } from '#errors';
import {
  editableText,
  getPost,
  laneOf,
  Outgoing,
  queueApprovedPost,
  SENDS,
  silenceUnapprovedPost,
  withTypedText,
} from '#posts';
import { clip } from '#text';
import { pause } from '#time';
import { describeStatus } from './card.js';
import { defineKind } from './kind.js';

const DELIVERY = { checkMs: 100, checks: 100 };
const QUOTED_CHARACTERS = 200;

/** A post that has passed the guardrail, and waits for a person before it goes out. */
@Injectable()
export class PostApproval {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
  ) {}

  readonly kind = defineKind({
    name: 'post',
    host: 'guardrail',
    payload: z.object({ post: Outgoing, chatTitle: z.string(), question: z.string().optional() }),
    // The post has passed the guardrail already.
    source: 'trusted',
    labels: { approve: 'Send', reject: 'Discard' },
    card: ({ post: { bot, content }, chatTitle, question }) => {
      const { header, footer, mention, attachment } = content;
      const lines = [
        header,
        editableText(content),
        footer,
        mention?.label,
        attachment && `Attached: ${attachment.name}`,
      ];
      // On one line, so that a member's words cannot pass for the card's own.
      const cause = question ? `, in answer to “${clip(question.replace(/\s+/g, ' '), QUOTED_CHARACTERS)}”` : '';
      return { title: `${bot} wants to post in ${chatTitle}${cause}:`, body: lines.filter(Boolean).join('\n\n') };
    },
    editing: {
      text: ({ post }) => editableText(post.content),
      change: (payload, text) => ({
        ...payload,
        post: { ...payload.post, lastResort: undefined, content: withTypedText(payload.post.content, text) },
      }),
    },
    perform: async ({ post }, _, signal) => {
      await this.release(post);
      return this.awaitDelivery(post.id, signal);
    },
    closed: async (tx, { post }, approval) => {
      await silenceUnapprovedPost(tx, post.id, describeStatus(approval));
      await changeOutcome(tx, post.turnId, { from: 'awaiting_approval', to: 'silenced' });
    },
  });

  /** Hands the post to egress, unless it is already on its way or may have arrived. */
  private release(post: Outgoing): Promise<void> {
    return this.db.transact(async (tx) => {
      const row = await queueApprovedPost(tx, post);
      const message = { post: { ...post, delivered: row?.messageIds } };
      if (row) await this.bus.send(tx, SENDS, [{ message, lane: laneOf(post), turnId: post.turnId }]);
    });
  }

  /** Waits until the post is sent or has failed, so that the card can say which. */
  private async awaitDelivery(id: string, signal: AbortSignal): Promise<string> {
    for (let check = 0; check < DELIVERY.checks && !signal.aborted; check++) {
      await pause(DELIVERY.checkMs, signal);
      const { status, reason } = await getPost(this.db, id);
      if (status === 'sent') return 'It was posted.';
      if (status === 'unknown') return 'Telegram did not confirm it, so it may or may not have been posted.';
      if (status === 'failed' || status === 'silenced') throw new Refusal(reason ?? 'It was not posted.');
    }
    throw new Outage('The approved post has not gone out yet.', 10_000);
  }
}
