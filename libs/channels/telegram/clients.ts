import { Injectable } from '@nestjs/common';
import type { Api } from 'grammy';
import type { UserFromGetMe } from 'grammy/types';
import { type BotConfig, Settings } from '#config';
import { Outage, Refusal } from '#errors';
import { hasCode } from './errors.js';
import { telegramTransport } from './transport.js';

/** Longer than a long poll, and far shorter than grammY's 500 s. */
const REQUEST_SECONDS = 35;

export async function createClient({ values }: Settings, token: string, timeoutSeconds: number): Promise<Api> {
  const { Api } = await import('./grammy.js');
  return new Api(token, { ...telegramTransport(values.TELEGRAM_API_ROOT), timeoutSeconds });
}

/** One Bot API client for each bot that has a token. */
@Injectable()
export class Clients {
  private readonly clients = new Map<string, Promise<Api>>();
  private readonly identities = new Map<string, UserFromGetMe>();

  constructor(private readonly settings: Settings) {}

  async api(bot: BotConfig): Promise<Api> {
    const token = bot.env.TELEGRAM_BOT_TOKEN;
    if (!token) throw new Refusal(`${bot.name} is not on Telegram: set TELEGRAM_BOT_TOKEN in its .env.`, 'unavailable');
    const api = this.clients.get(token) ?? createClient(this.settings, token, REQUEST_SECONDS);
    this.clients.set(token, api);
    return api;
  }

  /** For a call whose failure does no harm. Undefined if it failed. */
  attempt<Result>(bot: BotConfig, call: (api: Api) => Promise<Result>): Promise<Result | undefined> {
    return this.api(bot)
      .then(call)
      .catch(() => undefined);
  }

  async identity(bot: BotConfig): Promise<UserFromGetMe> {
    const me = this.identities.get(bot.name) ?? (await (await this.api(bot)).getMe());
    this.identities.set(bot.name, me);
    return me;
  }

  async download(bot: BotConfig, fileId: string): Promise<Buffer | undefined> {
    try {
      const { file_path } = await (await this.api(bot)).getFile(fileId);
      const url = `${this.settings.values.TELEGRAM_API_ROOT}/file/bot${bot.env.TELEGRAM_BOT_TOKEN}/${file_path}`;
      const response = await fetch(url, { signal: AbortSignal.timeout(REQUEST_SECONDS * 1000) });
      if (response.status < 500) return response.ok ? Buffer.from(await response.arrayBuffer()) : undefined;
    } catch (error) {
      if (error instanceof Refusal || hasCode(error, 400)) return undefined;
    }
    throw new Outage('Telegram did not give out a file.');
  }
}
