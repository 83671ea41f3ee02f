import { Injectable } from '@nestjs/common';
import { Bots, Chats } from '#bots';
import type { MessageEvent } from '#channel';
import { botAsPerson, chatOf, messageEvent, type QuotedLine, type Seat, tapEvent } from '#channels/playground';
import { findTurn } from '#conversations';
import { Db } from '#db';
import { Refusal } from '#errors';
import { renderContent, sentPostsAmong } from '#posts';
import { Intake } from '#skill';

/** Hands what is typed or tapped in the portal to the pipeline. */
@Injectable()
export class PlaygroundInput {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly chats: Chats,
    private readonly intake: Intake,
  ) {}

  /** A reply to a post goes to that post's bot. */
  async say(seat: Seat, text: string, replyTo?: string): Promise<void> {
    const { bot, line } = replyTo ? await this.find(seat, replyTo) : { bot: seat.bot, line: undefined };
    const event = messageEvent({ ...seat, bot }, text, line);
    if (event) await this.submit({ ...seat, bot }, event);
  }

  async tap(seat: Seat, postId: string, data: string): Promise<void> {
    const { bot, line } = await this.find(seat, postId);
    await this.submit({ ...seat, bot }, tapEvent(seat, line.messageId, data));
  }

  private async submit(seat: Seat, event: MessageEvent): Promise<void> {
    const bot = this.bots.get(seat.bot);
    if (seat.room === 'team') {
      await this.chats.markTeam(this.db, await this.chats.idOf(event.chat));
    }
    await this.intake.accept(bot, [event]);
  }

  /** A post or a person's message in this room, and the bot that a reply to it goes to. */
  private async find(seat: Seat, id: string): Promise<{ bot: string; line: QuotedLine }> {
    const chatId = await this.chats.idOf(chatOf(seat));
    const [post] = await sentPostsAmong(this.db, [id]);
    if (post?.chatId === chatId) {
      const { text } = renderContent(post.content);
      const line = { messageId: post.messageIds[0] ?? '', from: botAsPerson(post.bot), isBot: true, text };
      return { bot: post.bot, line };
    }
    const turn = await findTurn(this.db, id);
    if (turn?.chatId !== chatId) throw new Refusal('There is no such message in this chat.', 'not_found');
    const from = { id: turn.userId, name: turn.userName };
    return { bot: seat.bot, line: { messageId: id, from, isBot: false, text: turn.text } };
  }
}
