import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { isCard } from '#approvals';
import { Bus } from '#bus';
import type { RevisionKind } from '#db';
import { Refusal } from '#errors';
import { Content, DRAFTS, editableText, findPost, laneOf, Posts, queueUnknownPost, withTypedText } from '#posts';
import { findSecret } from '#secrets';
import { type Caller, defineOperation, type Operation, WITHDRAWN } from '#skill';

const ById = z.object({ id: z.uuid() });
const OWNERS_WRITE = { access: { role: 'owner' }, writes: true, output: ById } as const;
const RETRACTED = 'This message was retracted.';

@Injectable()
export class PostRepairs {
  constructor(
    private readonly bus: Bus,
    private readonly posts: Posts,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      ...OWNERS_WRITE,
      name: 'posts.resend',
      access: { role: 'deputy' },
      description: 'Send a post again whose delivery is unknown',
      input: ById,
      admin: 'POST posts/:id/resend',
      run: async ({ id }, { db }) => {
        if ((await findPost(db, { id }))?.reason === WITHDRAWN)
          throw new Refusal(`It cannot be sent again. ${WITHDRAWN}`, 'conflict');
        const row = await queueUnknownPost(db, id);
        if (!row)
          throw new Refusal(
            'No post with an unknown delivery has that id. It may have been resent already.',
            'conflict',
          );
        const { bot, chatId, topic, turnId, messageIds, content } = row;
        const post = {
          id,
          bot,
          chatId,
          topic,
          turnId: turnId ?? undefined,
          content,
          delivered: messageIds,
          // A model's reply enters the history, whether or not a person edited it.
          remember: content.markdown !== undefined,
        };
        await this.bus.send(db, DRAFTS, [{ message: { post, approval: 'given' }, lane: laneOf(post), turnId }]);
        return { id };
      },
      render: () => 'Sending it again.',
    }),
    defineOperation({
      ...OWNERS_WRITE,
      name: 'posts.correct',
      description: "Change a sent post's text, however old it is; with `basedOn`, only if that is still its text",
      input: ById.extend({ text: z.string().trim().min(1).max(16_000), basedOn: z.string().optional() }),
      admin: 'POST posts/:id/correct',
      run: ({ id, text, basedOn }, caller) => {
        const secret = findSecret(text);
        if (secret) throw new Refusal(`That text holds a secret (${secret}). Take it out first.`);
        return this.rewrite(caller, id, 'correct', (shown) => {
          if (basedOn !== undefined && basedOn !== editableText(shown))
            throw new Refusal('The post was changed after you read it.', 'conflict');
          return withTypedText(shown, text);
        });
      },
    }),
    defineOperation({
      ...OWNERS_WRITE,
      name: 'posts.retract',
      description: 'Replace a sent post with a note that it was retracted',
      input: ById,
      admin: 'POST posts/:id/retract',
      run: ({ id }, caller) => this.rewrite(caller, id, 'retract', () => ({ text: RETRACTED })),
    }),
  ];

  private async rewrite(
    caller: Caller,
    id: string,
    event: RevisionKind,
    change: (shown: Content) => Content,
  ): Promise<{ id: string }> {
    const { db } = caller;
    const post = await findPost(db, { id });
    if (!post) throw new Refusal('There is no such post.', 'not_found');
    if (post.messageIds.length === 0)
      throw new Refusal('That post is not known to have arrived, so there is nothing to edit.', 'conflict');
    const shown = post.content;
    if (isCard(shown)) throw new Refusal('That is an approval card. Edit or reject the approval.', 'conflict');

    const content: Content = { ...change(shown), source: 'trusted' };
    await this.posts.revise(db, id, { event, before: shown, after: content, by: caller });
    return { id };
  }
}
