import { Injectable } from '@nestjs/common';
import type { Api } from 'grammy';
import type { OutgoingMessage, SendOptions, SendResult } from '#channel';
import type { BotConfig } from '#config';
import type { Chat } from '#db';
import { describeError, neverConnected } from '#errors';
import { accountIdOf } from './account.js';
import { type Call, callsFor } from './calls.js';
import { Clients } from './clients.js';
import { apiError, causeOf, isBadMarkup } from './errors.js';
import { Pacer } from './pacer.js';

/** Sends a post part by part, and never repeats a call that may have posted. */
@Injectable()
export class Sender {
  constructor(
    private readonly clients: Clients,
    private readonly pacer: Pacer,
  ) {}

  async send(bot: BotConfig, chat: Chat, message: OutgoingMessage, options: SendOptions): Promise<SendResult> {
    if (!accountIdOf(bot))
      return { status: 'failed', messageIds: [], reason: `${bot.name} has no TELEGRAM_BOT_TOKEN.` };
    const api = await this.clients.api(bot);
    const messageIds = [...(options.delivered ?? [])];
    const calls = callsFor(message, options.replaces?.map(Number)).slice(messageIds.length);
    for (const [index, call] of calls.entries()) {
      const result = await this.pacer.pace(bot.name, chat, options.share, options.signal, async () => {
        await options.saveProgress(messageIds, call.creates);
        return makeCall(call, api, chat).catch((error: unknown) => ({ error }));
      });
      if (typeof result !== 'number') return this.failure(result?.error, call, bot, chat, messageIds);
      messageIds.push(String(result));
      if (index < calls.length - 1) await options.saveProgress(messageIds, false);
    }
    return { status: 'sent', messageIds };
  }

  private async failure(
    error: unknown,
    call: Call,
    bot: BotConfig,
    chat: Chat,
    messageIds: string[],
  ): Promise<SendResult> {
    const refusal = apiError(error);
    if (!refusal || refusal.error_code >= 500) {
      return !call.creates || neverConnected(error)
        ? { status: 'retry', messageIds, reason: 'Telegram does not answer.' }
        : { status: 'unknown', messageIds, reason: describeError(error) };
    }
    const { retry_after, migrate_to_chat_id } = refusal.parameters;
    if (refusal.error_code === 429) {
      const afterMs = (retry_after || 1) * 1000;
      await this.pacer.hold(bot.name, chat, afterMs);
      return { status: 'retry', messageIds, reason: 'Telegram asked us to slow down.', afterMs };
    }
    // An edit cannot follow an upgrade: its message stays in the old group, and the id means another in the new one.
    if (!migrate_to_chat_id || !call.creates)
      return { status: 'failed', messageIds, reason: describeError(error), cause: causeOf(refusal) };
    const newChatId = String(migrate_to_chat_id);
    return { status: 'retry', messageIds, reason: 'The group was upgraded.', afterMs: 0, newChatId };
  }
}

/** If Telegram refuses the styles, the part is sent once more as plain text. */
function makeCall(call: Call, api: Api, { externalId }: Chat): Promise<number | undefined> {
  const make = (plain: boolean) => call.make(api, Number(externalId), { plain });
  return make(false).catch((error: unknown) => {
    if (isBadMarkup(error)) return make(true);
    throw error;
  });
}
