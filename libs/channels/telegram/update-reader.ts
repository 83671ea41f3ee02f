import { Injectable } from '@nestjs/common';
import type { Update } from 'grammy/types';
import { Bots } from '#bots';
import type { ChannelEvent, MessageEvent } from '#channel';
import { type BotConfig, Log } from '#config';
import { Albums } from './albums.js';
import { Clients } from './clients.js';
import { type BotAccount, readMove, readUpdate } from './read-update.js';

/** Turns a batch of Telegram's updates into the events that concern one bot. */
@Injectable()
export class UpdateReader {
  constructor(
    private readonly log: Log,
    private readonly bots: Bots,
    private readonly clients: Clients,
    private readonly albums: Albums,
  ) {}

  async read(bot: BotConfig, updates: Update[]): Promise<ChannelEvent[]> {
    const me = await this.clients.identity(bot);
    const events: ChannelEvent[] = [];
    for (const update of updates) {
      if (update.message) await this.albums.note(bot, update.message);
      const event = this.readOne(bot, me, update);
      if (event && !(event.type === 'message' && (await this.namesAnotherBot(event)))) events.push(event);
    }
    return events;
  }

  private readOne(bot: BotConfig, me: BotAccount, update: Update): ChannelEvent | undefined {
    try {
      return readMove(update) ?? readUpdate(update, me);
    } catch (error) {
      // Otherwise Telegram would deliver it again for ever, ahead of every later update.
      this.log.error('unreadable update dropped', { bot: bot.name, updateId: update.update_id, error });
      return undefined;
    }
  }

  /** `/help @otter_bot` is meant for Otter, who reads it as `/help@otter_bot`. */
  private async namesAnotherBot({ message: { command, text } }: MessageEvent): Promise<boolean> {
    const name = command?.fingerprint && /(?:^|\s)@(\w+)$/.exec(text)?.[1]?.toLowerCase();
    if (!name) return false;
    const accounts = await Promise.allSettled(this.bots.all.map((bot) => this.clients.identity(bot)));
    return accounts.some((account) => account.status === 'fulfilled' && account.value.username.toLowerCase() === name);
  }
}
