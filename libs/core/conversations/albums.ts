import { Injectable } from '@nestjs/common';
import type { Message } from 'grammy/types';
import { RedisLink } from '#bus';
import type { BotConfig } from '#config';
import { Outage } from '#errors';
import { MINUTE_MS } from '#time';
import type { Update } from './messages.js';
import { albumOf, photoOf } from './read-update.js';

interface Item {
  messageId: number;
  photoId?: string;
  hasCaption: boolean;
}

const keyOf = (bot: BotConfig, album: string) => `album:${bot.name}:${album}`;

/**
 * An album arrives as separate updates, and any one of them may carry the caption that addresses a bot. So their file
 * ids, and no words, wait in Redis until chat would be too old. If Redis loses them, each item stands alone.
 */
@Injectable()
export class Albums {
  constructor(private readonly redis: RedisLink) {}

  async note(bot: BotConfig, message: Message): Promise<void> {
    const album = albumOf(message);
    if (!album) return;
    const item: Item = { messageId: message.message_id, photoId: photoOf(message), hasCaption: !!message.caption };
    const key = keyOf(bot, album);
    await this.redis.shared
      .multi()
      .hset(key, item.messageId, JSON.stringify(item))
      .pexpire(key, bot.triggers.limits.max_age_minutes * MINUTE_MS)
      .exec()
      .catch(() => undefined);
  }

  /** An item with a caption speaks for its album or, if none has one, the first. */
  async isSpokenFor(bot: BotConfig, { album, messageId }: Update): Promise<boolean> {
    const items = await this.items(bot, album);
    const speakers = items.filter(({ hasCaption }) => hasCaption);
    const heard = speakers.length > 0 ? speakers : items.slice(0, 1);
    const isThis = (item: Item) => item.messageId === messageId;
    return items.some(isThis) && !heard.some(isThis);
  }

  /** A message's photo, with the others of its album. */
  async photosOf(bot: BotConfig, { album, photoId }: Pick<Update, 'album' | 'photoId'> = {}): Promise<string[]> {
    const ids = [...(await this.items(bot, album)).map((item) => item.photoId), photoId];
    return [...new Set(ids)].filter((id) => id !== undefined);
  }

  private async items(bot: BotConfig, album: string | undefined): Promise<Item[]> {
    if (!album) return [];
    const stored = await this.redis.shared.hvals(keyOf(bot, album)).catch(() => {
      throw new Outage('Redis does not answer.');
    });
    return stored.map((json) => JSON.parse(json) as Item).toSorted((a, b) => a.messageId - b.messageId);
  }
}
