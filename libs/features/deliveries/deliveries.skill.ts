import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bus } from '#bus';
import { Refusal } from '#config';
import { Content, DRAFTS, laneOf } from '#posts';
import { defineOperation, type Operation, type Skill } from '#skill';

/** The owner's say over posts that went wrong. */
@Injectable()
export class DeliveriesSkill implements Skill {
  readonly name = 'deliveries';
  readonly host = 'responder';
  readonly everyBot = true;

  constructor(private readonly bus: Bus) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'posts.resend',
      description: 'Send a post again whose delivery is unknown',
      input: z.object({ id: z.uuid() }),
      output: z.object({ id: z.uuid() }),
      access: { role: 'owner' },
      writes: true,
      admin: 'POST posts/:id/resend',
      run: async ({ id }, { db }) => {
        // Only `unknown`: such a post has passed the guardrail, which a failed one may not have.
        const [row] = await db.post.updateManyAndReturn({
          where: { id, status: 'unknown' },
          data: { status: 'queued', reason: null },
        });
        if (!row)
          throw new Refusal(
            'No post with an unknown delivery has that id. It may have been resent already.',
            'conflict',
          );
        const { bot, chatId, topic, turnId } = row;
        const post = { id, bot, chatId, topic, turnId: turnId ?? undefined, content: Content.parse(row.content) };
        await this.bus.send(db, DRAFTS, [{ message: { post }, lane: laneOf(post), turnId }]);
        return { id };
      },
      render: () => 'Sending it again.',
    }),
  ];
}
