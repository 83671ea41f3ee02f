import { Module } from '@nestjs/common';
import { z } from 'zod';
import { Bots } from '#bots';
import { Seat } from '#channels/playground';
import { Refusal } from '#errors';
import { Content, findPost } from '#posts';
import { defineOperation, type Operation, paged, PageQuery, type Skill } from '#skill';
import { PlaygroundInput } from './playground-input.js';
import { Line, transcriptOf } from './transcript.js';

/** Telegram's own limit. */
const MESSAGE_LIMIT = 4096;
const OWNER = { role: 'owner' } as const;
const Accepted = z.object({ accepted: z.literal(true) });

/** Chat with any bot from the portal, through the same services as any other message. */
@Module({ providers: [PlaygroundInput] })
export class PlaygroundSkill implements Skill {
  readonly name = 'playground';
  readonly host = 'admin';

  constructor(
    private readonly bots: Bots,
    private readonly input: PlaygroundInput,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'playground.read',
      description: "List a playground chat's messages, taps and posts, newest first",
      input: PageQuery.extend({ ...Seat.shape, cursor: z.uuid().optional() }),
      output: paged(Line),
      access: OWNER,
      admin: 'GET playground/:bot/messages',
      run: (query, { db }) => transcriptOf(db, { ...query, bot: this.bots.get(query.bot).name }, query),
    }),
    defineOperation({
      name: 'playground.say',
      description: 'Send a bot a message in the playground; its answer appears in the list',
      input: Seat.extend({ text: z.string().trim().min(1).max(MESSAGE_LIMIT), replyTo: z.uuid().optional() }),
      output: Accepted,
      access: OWNER,
      admin: 'POST playground/:bot/messages',
      run: ({ text, replyTo, ...seat }) => this.input.say(seat, text, replyTo).then(() => ({ accepted: true })),
    }),
    defineOperation({
      name: 'playground.tap',
      description: "Tap a playground post's button, named by its `data`",
      input: Seat.extend({ postId: z.uuid(), data: z.string().min(1).max(64) }),
      output: Accepted,
      access: OWNER,
      admin: 'POST playground/:bot/taps',
      run: ({ postId, data, ...seat }) => this.input.tap(seat, postId, data).then(() => ({ accepted: true })),
    }),
    defineOperation({
      name: 'playground.attachment',
      description: 'Read the file that came with a post',
      input: z.object({ id: z.uuid() }),
      output: Content.shape.attachment.unwrap(),
      access: OWNER,
      admin: 'GET posts/:id/attachment',
      run: async ({ id }, { db }) => {
        const attachment = (await findPost(db, { id }))?.content.attachment;
        if (!attachment) throw new Refusal('No post with a file has that id.', 'not_found');
        return attachment;
      },
    }),
  ];
}
