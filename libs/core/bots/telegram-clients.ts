import { Injectable } from '@nestjs/common';
import { Api, type ApiClientOptions } from 'grammy';
import type { UserFromGetMe } from 'grammy/types';
import { type BotConfig, Settings } from '#config';
import { Outage, Refusal } from '#errors';
import { telegramTransport } from './telegram-transport.js';

/** Longer than a long poll, and far shorter than grammY's 500 s. */
const REQUEST_SECONDS = 35;

/** One Bot API client for each bot that has a token. Only egress may post with it. */
@Injectable()
export class TelegramClients {
  private readonly apiRoot: string;
  private readonly transport: ApiClientOptions;
  private readonly clients = new Map<string, Api>();
  private readonly identities = new Map<string, UserFromGetMe>();

  constructor(settings: Settings) {
    this.apiRoot = settings.values.TELEGRAM_API_ROOT;
    this.transport = telegramTransport(this.apiRoot);
  }

  api(bot: BotConfig): Api {
    const token = bot.env.TELEGRAM_BOT_TOKEN;
    if (!token) throw new Refusal(`${bot.name} is not on Telegram: set TELEGRAM_BOT_TOKEN in its .env.`, 'unavailable');
    let api = this.clients.get(token);
    if (!api) {
      api = new Api(token, { ...this.transport, timeoutSeconds: REQUEST_SECONDS });
      this.clients.set(token, api);
    }
    return api;
  }

  async identity(bot: BotConfig): Promise<UserFromGetMe> {
    const me = this.identities.get(bot.name) ?? (await this.api(bot).getMe());
    this.identities.set(bot.name, me);
    return me;
  }

  async isInGroup(bot: BotConfig, externalId: string): Promise<boolean> {
    if (!bot.accountId) return false;
    const member = await this.api(bot)
      .getChatMember(Number(externalId), Number(bot.accountId))
      .catch(() => undefined);
    return member !== undefined && member.status !== 'left' && member.status !== 'kicked';
  }

  /** A file that a member sent. Undefined if Telegram no longer gives it out. */
  async download(bot: BotConfig, fileId: string): Promise<Buffer | undefined> {
    try {
      const { file_path } = await this.api(bot).getFile(fileId);
      const url = `${this.apiRoot}/file/bot${bot.env.TELEGRAM_BOT_TOKEN}/${file_path}`;
      const response = await fetch(url, { signal: AbortSignal.timeout(REQUEST_SECONDS * 1000) });
      if (response.status < 500) return response.ok ? Buffer.from(await response.arrayBuffer()) : undefined;
    } catch (error) {
      if (error instanceof Refusal || (error as { error_code?: number }).error_code === 400) return undefined;
    }
    throw new Outage('Telegram did not give out a file.');
  }
}
