import { Module } from '@nestjs/common';
import { z } from 'zod';
import type { ApprovalKind } from '#approvals';
import type { JobHandler } from '#bus';
import type { Post, Tx } from '#db';
import { Refusal } from '#errors';
import { ScheduleSkill } from '#features/schedule';
import { Content, getPost, Posts, type StoredPost } from '#posts';
import { chatOf, defineOperation, type Operation, type Skill } from '#skill';
import { Announcements } from './announcements.js';
import { asCast, CAST_BYTES } from './cast-text.js';
import { Casts } from './casts.js';
import { Neynar } from './neynar.js';

@Module({ imports: [ScheduleSkill], providers: [Announcements, Casts, Neynar], exports: [Announcements, Casts] })
export class FarcasterSkill implements Skill {
  readonly name = 'farcaster';
  readonly host = 'responder';
  readonly options: z.ZodType;
  readonly jobs: JobHandler[];
  readonly approvalKinds: ApprovalKind[];

  constructor(
    private readonly posts: Posts,
    private readonly casts: Casts,
    announcements: Announcements,
    neynar: Neynar,
  ) {
    this.options = neynar.options;
    this.jobs = [casts.job];
    this.approvalKinds = [announcements.kind];
  }

  readonly operations: Operation[] = [
    defineOperation({
      name: 'farcaster.cast',
      description: 'In reply to one of my posts: cast it to Farcaster',
      input: z.object({}),
      access: { role: 'owner', chat: 'group' },
      writes: true,
      command: { name: 'cast' },
      run: async (_, caller) => {
        const { bot, chatId, update } = chatOf(caller);
        const post =
          update.repliedTo?.isOwn && (await this.posts.byMessage(bot.name, chatId, update.repliedTo.messageId));
        if (!post) throw new Refusal('Send /cast in reply to one of my posts.');
        return this.cast(caller.db, post);
      },
    }),
    defineOperation({
      name: 'farcaster.retry',
      description: 'Try a failed cast again',
      input: z.object({ postId: z.uuid() }),
      access: { role: 'owner' },
      writes: true,
      run: async ({ postId }, { db }) => this.cast(db, await getPost(db, postId)),
    }),
  ];

  private async cast(tx: Tx, post: Post | StoredPost): Promise<string> {
    const obstacle = await this.casts.obstacleTo(tx, post);
    if (obstacle) throw new Refusal(`I can't cast that. ${obstacle}`, 'unavailable');
    if (!asCast(Content.parse(post.content))) throw new Refusal(`That is longer than Farcaster's ${CAST_BYTES} bytes.`);
    return (await this.casts.add(tx, post.id))
      ? 'Casting it to Farcaster.'
      : 'That one has been cast, or is on its way.';
  }
}
