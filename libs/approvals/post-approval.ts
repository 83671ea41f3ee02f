import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bus } from '#bus';
import { asJson } from '#db';
import { laneOf, Outgoing, SENDS } from '#posts';
import { defineKind } from './kind.js';

/** A post that has passed the guardrail, and waits for a person before it goes out. */
@Injectable()
export class PostApproval {
  constructor(private readonly bus: Bus) {}

  readonly kind = defineKind({
    name: 'post',
    host: 'guardrail',
    payload: z.object({ post: Outgoing, chatTitle: z.string() }),
    labels: { approve: 'Send', reject: 'Discard' },
    card: ({ post: { bot, content }, chatTitle }) => {
      const { header, text, footer, mention, attachment } = content;
      const lines = [header, text, footer, mention?.label, attachment && `Attached: ${attachment.name}`];
      return { title: `${bot} wants to post in ${chatTitle}:`, body: lines.filter(Boolean).join('\n\n') };
    },
    editing: {
      text: ({ post }) => post.content.text,
      change: (payload, text) => ({
        ...payload,
        post: { ...payload.post, content: { ...payload.post.content, text } },
      }),
    },
    apply: async (tx, { post }) => {
      await tx.post.update({ where: { id: post.id }, data: { status: 'queued', content: asJson(post.content) } });
      await this.bus.send(tx, SENDS, [{ message: { post }, lane: laneOf(post), turnId: post.turnId }]);
      return 'It is on its way.';
    },
    closed: async (tx, { post }, { status }) => {
      await tx.post.update({
        where: { id: post.id },
        data: { status: 'silenced', reason: `Its approval was ${status}.` },
      });
      if (post.turnId)
        await tx.turn.updateMany({
          where: { id: post.turnId, outcome: 'awaiting_approval' },
          data: { outcome: 'silenced' },
        });
    },
  });
}
