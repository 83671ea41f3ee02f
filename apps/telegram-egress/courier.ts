import { Injectable } from '@nestjs/common';
import { GrammyError } from 'grammy';
import { Chats, TelegramClients } from '#bots';
import type { Delivery } from '#bus';
import type { BotConfig } from '#config';
import type { Chat } from '#db';
import { describeError, neverConnected, Outage } from '#errors';
import { type Content, type Send, updatePost } from '#posts';
import { type Call, callsFor } from './calls.js';
import { Pacer, type Share } from './pacer.js';

export interface Arrival {
  status: 'sent' | 'unknown' | 'failed';
  messageIds: number[];
  reason?: string;
}

/** What the chat shows of a post that is to be edited. */
export interface Shown {
  messageIds: number[];
  content: Content;
}

export interface Terms {
  shown?: Shown;
  share?: Share;
}

const BAD_MARKUP = /entit(?:y|ies)|url/i;

class Upgraded extends Outage {}

/** Takes one post to Telegram, part by part, and never makes a call again that may have posted. */
@Injectable()
export class Courier {
  constructor(
    private readonly telegram: TelegramClients,
    private readonly chats: Chats,
    private readonly pacer: Pacer,
  ) {}

  /** Throws an Outage when the rest surely did not arrive, and should be tried later. */
  async carry(bot: BotConfig, chat: Chat, send: Send, delivery: Delivery, { shown, share }: Terms): Promise<Arrival> {
    const { post } = send;
    const messageIds = [...(post.delivered ?? [])];
    if (send.sending)
      return { status: 'unknown', messageIds, reason: 'The fleet stopped while Telegram had the request.' };

    // Until an edit has arrived, a reply answers what the chat showed before it.
    const underWay = shown ? { ...post.content, onReply: shown.content.onReply } : post.content;
    const record = (sending: boolean, content = underWay) =>
      delivery.checkpoint(
        { post: { ...post, delivered: messageIds }, sending } satisfies Send,
        updatePost(post.id, { status: post.edit ? undefined : sending ? 'sending' : 'queued', content }),
      );
    const calls = callsFor(post, shown?.messageIds ?? []).slice(messageIds.length);
    for (const [index, call] of calls.entries()) {
      const result = await this.pacer.pace(bot.name, chat, share, delivery.signal, async () => {
        await record(call.creates);
        return this.make(call, bot, chat).catch((error: unknown) => ({ error }));
      });
      if (typeof result === 'number') {
        messageIds.push(result);
        if (index < calls.length - 1) await record(false);
        continue;
      }
      const failure = await this.judge(result?.error, call, bot, chat);
      if (!(failure instanceof Outage)) return { status: failure, messageIds, reason: describeError(result?.error) };
      // In an upgraded group the old message's id would point to another.
      if (failure instanceof Upgraded) post.replyTo = undefined;
      await record(false, shown?.content);
      throw failure;
    }
    return { status: 'sent', messageIds };
  }

  private async make(call: Call, bot: BotConfig, chat: Chat): Promise<number | undefined> {
    const make = (plain: boolean) => call.make(this.telegram.api(bot), Number(chat.externalId), { plain });
    return make(false).catch((error: unknown) => {
      if (error instanceof GrammyError && error.error_code === 400 && BAD_MARKUP.test(error.description))
        return make(true);
      throw error;
    });
  }

  private async judge(error: unknown, call: Call, bot: BotConfig, chat: Chat): Promise<Outage | 'unknown' | 'failed'> {
    if (!(error instanceof GrammyError) || error.error_code >= 500) {
      return !call.creates || neverConnected(error) ? new Outage('Telegram does not answer.') : 'unknown';
    }
    const { retry_after, migrate_to_chat_id } = error.parameters;
    if (error.error_code === 429) {
      const waitMs = (retry_after || 1) * 1000;
      await this.pacer.hold(bot.name, chat, waitMs);
      return new Outage('Telegram asked us to slow down.', waitMs);
    }
    // The message to edit stayed behind in the old group, and its id means another message in the new one.
    if (!migrate_to_chat_id || !call.creates) return 'failed';
    await this.chats.upgrade(chat.externalId, String(migrate_to_chat_id)).catch(() => undefined);
    return new Upgraded('The group was upgraded.', 0);
  }
}
