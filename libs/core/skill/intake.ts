import { Injectable } from '@nestjs/common';
import type { Update as TelegramUpdate } from 'grammy/types';
import { readDecision } from '#approvals';
import { Bots, Chats, TelegramClients } from '#bots';
import { type BotConfig, Log } from '#config';
import { type Addressed, Albums, type BotAccount, readUpdate, Turns, type Update } from '#conversations';
import { Skills } from './skills.js';

/** The way in for updates, from Telegram or the playground. */
@Injectable()
export class Intake {
  constructor(
    private readonly skills: Skills,
    private readonly turns: Turns,
    private readonly chats: Chats,
    private readonly albums: Albums,
    private readonly bots: Bots,
    private readonly telegram: TelegramClients,
    private readonly log: Log,
  ) {}

  /** Drops chatter and stores the rest. When this resolves, the updates may be confirmed. */
  async accept(bot: BotConfig, me: BotAccount, updates: TelegramUpdate[]): Promise<void> {
    for (const { message } of updates) {
      if (message?.migrate_to_chat_id)
        await this.chats.upgrade(String(message.chat.id), String(message.migrate_to_chat_id));
      if (message?.migrate_from_chat_id)
        await this.chats.upgrade(String(message.migrate_from_chat_id), String(message.chat.id));
      if (message) await this.albums.note(bot, message);
    }
    const arrivals: Addressed[] = [];
    for (const update of updates) {
      const arrival = this.read(bot, me, update);
      if (arrival && !(await this.namesAnotherBot(arrival))) arrivals.push(arrival);
    }
    if (arrivals.length > 0) await this.turns.open(bot, arrivals, (update) => this.isUrgent(bot, update));
  }

  private read(bot: BotConfig, me: BotAccount, raw: TelegramUpdate): Addressed | undefined {
    try {
      const arrival = readUpdate(raw, me);
      const command = arrival?.update.command;
      // A bare command that this bot does not have is meant for another.
      return command?.fingerprint && this.skills.family(bot, command.name).length === 0 ? undefined : arrival;
    } catch (error) {
      // It would be served again for ever, in front of every later update.
      this.log.error('unreadable update dropped', { bot: bot.name, updateId: raw.update_id, error });
      return undefined;
    }
  }

  /** `/help @otter_bot` is Otter's, who takes it as `/help@otter_bot`. */
  private async namesAnotherBot({ update: { command, text } }: Addressed): Promise<boolean> {
    const name = command?.fingerprint && /(?:^|\s)@(\w+)$/.exec(text)?.[1]?.toLowerCase();
    if (!name) return false;
    const accounts = await Promise.allSettled(this.bots.all.map((bot) => this.telegram.identity(bot)));
    return accounts.some((account) => account.status === 'fulfilled' && account.value.username.toLowerCase() === name);
  }

  private isUrgent(bot: BotConfig, update: Update): boolean {
    if (update.tap || (update.repliedTo?.isOwn && readDecision(update.text))) return true;
    return this.skills.match(bot, update)?.operation.command?.control ?? false;
  }
}
