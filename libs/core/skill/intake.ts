import { Injectable } from '@nestjs/common';
import { readDecision } from '#approvals';
import { Chats } from '#bots';
import type { ChannelEvent, IncomingMessage } from '#channel';
import type { BotConfig } from '#config';
import { Turns, type Update } from '#conversations';
import { Skills } from './skills.js';

/** The way in for every channel's events. */
@Injectable()
export class Intake {
  constructor(
    private readonly skills: Skills,
    private readonly turns: Turns,
    private readonly chats: Chats,
  ) {}

  /** Stores what the bot should answer. When this resolves, the channel may confirm the events. */
  async accept(bot: BotConfig, events: ChannelEvent[]): Promise<void> {
    for (const event of events) if (event.type === 'chat_moved') await this.chats.move(event.chat, event.newId);
    const messages = events
      .filter((event) => event.type === 'message')
      .filter(({ message }) => !this.isForAnotherBot(bot, message));
    if (messages.length > 0) await this.turns.open(bot, messages, (update) => this.isUrgent(bot, update));
  }

  /** A command that names no bot, and that this bot does not have. */
  private isForAnotherBot(bot: BotConfig, { command }: IncomingMessage): boolean {
    return command?.fingerprint !== undefined && this.skills.family(bot, command.name).length === 0;
  }

  private isUrgent(bot: BotConfig, update: Update): boolean {
    if (update.tap || (update.repliedTo?.isOwn && readDecision(update.text))) return true;
    return this.skills.match(bot, update)?.operation.command?.control ?? false;
  }
}
