import { Injectable } from '@nestjs/common';
import type { Message } from 'grammy/types';
import { RedisLink } from '#bus';
import type { Extras, IncomingMessage } from '#channel';
import type { BotConfig } from '#config';
import { Outage } from '#errors';
import { MINUTE_MS } from '#time';
import { albumOf, photoOf } from './read-update.js';

interface Item {
  messageId: number;
  photoId?: string;
  hasCaption: boolean;
}

const keyOf = (bot: BotConfig, album: string) => `album:${bot.name}:${album}`;

/**
 * An album arrives as separate updates, and any one of them may have the caption that addresses a bot. So the file ids
 * of all items are kept in Redis, without any text, for as long as a message may wait for its answer. If Redis loses
 * them, each item is treated as a message of its own.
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

  /** The items with a caption are answered for the whole album. If none has one, the first item is. */
  async isAnsweredWithAnother(bot: BotConfig, { album, messageId }: IncomingMessage): Promise<boolean> {
    const items = await this.items(bot, album);
    const captioned = items.filter(({ hasCaption }) => hasCaption);
    const answered = captioned.length > 0 ? captioned : items.slice(0, 1);
    const isThis = (item: Item) => String(item.messageId) === messageId;
    return items.some(isThis) && !answered.some(isThis);
  }

  /** A message's photo, with the others of its album. */
  async photosOf(bot: BotConfig, { album, photoId }: Extras): Promise<string[]> {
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
