import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Message, Update } from 'grammy/types';
import { Bots, Chats, PLAYGROUND_OWNER } from '#bots';
import { Db } from '#db';
import { Refusal } from '#errors';
import { Content, renderContent } from '#posts';
import { Intake } from '#skill';
import { accountOf, addressOf, chatOf, type Seat, USERS } from './rooms.js';

const newMessageId = () => randomInt(1, 2 ** 31);
const newUpdateId = () => randomInt(2 ** 47);
const seconds = (date = new Date()) => Math.floor(date.getTime() / 1000);

/** Turns what is typed or tapped in the portal into the updates that Telegram would have sent. */
@Injectable()
export class Speaker {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly chats: Chats,
    private readonly intake: Intake,
  ) {}

  async say(seat: Seat, words: string, replyTo?: string): Promise<void> {
    const parent = replyTo ? await this.find(seat, replyTo) : undefined;
    const bot = parent?.bot ?? seat.bot;
    // In a group, a bot hears only what is addressed to it.
    const text = seat.room === 'dm' || parent?.bot ? words : `@${accountOf(bot).username} ${words}`;
    const message = { message_id: newMessageId(), date: seconds(), chat: chatOf(seat), from: USERS[seat.as], text };
    await this.submit(seat, bot, { message: { ...message, reply_to_message: parent?.message } });
  }

  async tap(seat: Seat, postId: string, data: string): Promise<void> {
    const { bot = seat.bot, message } = await this.find(seat, postId);
    const tap = { id: String(newUpdateId()), chat_instance: addressOf(seat), from: USERS[seat.as], message, data };
    await this.submit(seat, bot, { callback_query: tap });
  }

  private async submit(seat: Seat, name: string, update: Omit<Update, 'update_id'>): Promise<void> {
    const bot = this.bots.get(name);
    if (seat.room === 'team') {
      const sighting = {
        channel: 'playground',
        externalId: String(chatOf(seat).id),
        kind: 'group',
        title: '',
      } as const;
      await this.db.chat.update({ where: { id: await this.chats.idOf(sighting) }, data: { team: true } });
    }
    await this.intake.accept(bot, accountOf(name), [{ ...update, update_id: newUpdateId() }]);
  }

  /** A post or a person's message in this room, as Telegram would quote it. `bot` is a post's author. */
  private async find(
    seat: Seat,
    id: string,
  ): Promise<{ bot?: string; message: Message & { reply_to_message: undefined } }> {
    const room = await this.db.chat.findUnique({ where: { address: addressOf(seat) } });
    const where = { id, chatId: room?.id ?? 0 };
    const quoted = { chat: chatOf(seat), reply_to_message: undefined };

    const post = await this.db.post.findFirst({ where: { ...where, status: 'sent' } });
    if (post) {
      const { id: botId, username } = accountOf(post.bot);
      const from = { id: botId, is_bot: true, first_name: post.bot, username };
      const { text } = renderContent(Content.parse(post.content));
      const message_id = post.messageIds[0] ?? 0;
      return { bot: post.bot, message: { ...quoted, message_id, date: seconds(post.createdAt), from, text } };
    }
    const turn = await this.db.turn.findFirst({ where });
    if (!turn) throw new Refusal('There is no such message in this chat.', 'not_found');
    const from = USERS[turn.userId === PLAYGROUND_OWNER ? 'owner' : 'member'];
    // A turn keeps no message id. The random end of its own id serves, being the same each time.
    const message_id = Number.parseInt(id.slice(-7), 16);
    return { message: { ...quoted, message_id, date: seconds(turn.createdAt), from, text: turn.text } };
  }
}
