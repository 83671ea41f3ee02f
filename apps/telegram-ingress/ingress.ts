import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { GrammyError } from 'grammy';
import { Bots, TelegramClients } from '#bots';
import { Bus, RedisLink } from '#bus';
import { type BotConfig, Log, Settings } from '#config';
import { Skills } from '#skill';
import { MINUTE_MS, pause } from '#time';
import { isConflict, noteConflict, pollerLock } from './diagnosis.js';
import { Poller } from './poller.js';
import { ALLOWED_UPDATES, webhookPath, webhookSecret } from './subscription.js';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** Keeps each bot listening, by poll or by webhook. One bot's trouble never reaches another. */
@Injectable()
export class Ingress implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private listeners: Promise<void>[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly bus: Bus,
    private readonly redis: RedisLink,
    private readonly bots: Bots,
    private readonly telegram: TelegramClients,
    private readonly skills: Skills,
    private readonly poller: Poller,
  ) {}

  onApplicationBootstrap(): void {
    this.listeners = this.bots.all.filter((bot) => bot.accountId).map((bot) => this.listen(bot));
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await Promise.race([Promise.all(this.listeners), pause(LONGEST_RETRY_MS)]);
  }

  private listen(bot: BotConfig): Promise<void> {
    const { signal } = this.stopping;
    const publicUrl = this.settings.values.TELEGRAM_WEBHOOK_URL;
    this.publishMenu(bot).catch((error: unknown) => this.log.debug('menu not published', { bot: bot.name, error }));
    if (!publicUrl) {
      return this.bus.exclusively(pollerLock(bot), signal, (held) =>
        this.retry(bot, held, () => this.poller.poll(bot, held)),
      );
    }
    const options = { secret_token: webhookSecret(bot), allowed_updates: ALLOWED_UPDATES };
    return this.retry(bot, signal, () => this.telegram.api(bot).setWebhook(publicUrl + webhookPath(bot), options));
  }

  private async retry(bot: BotConfig, signal: AbortSignal, attempt: () => Promise<unknown>): Promise<void> {
    for (let waitMs = FIRST_RETRY_MS; !signal.aborted; waitMs = Math.min(waitMs * 2, LONGEST_RETRY_MS)) {
      const startedAt = performance.now();
      try {
        await attempt();
        return;
      } catch (error) {
        if (signal.aborted) return;
        if (performance.now() - startedAt > LONGEST_RETRY_MS) waitMs = FIRST_RETRY_MS;
        if (isConflict(error)) await noteConflict(this.redis, bot);
        const refusal = error instanceof GrammyError ? error : undefined;
        const isBadToken = refusal?.error_code === 401 || refusal?.error_code === 404;
        const advice = isBadToken
          ? `Telegram refuses TELEGRAM_BOT_TOKEN in ${bot.envPath}`
          : 'cannot take updates; run "fleet doctor" if it lasts';
        this.log.warn(advice, { bot: bot.name, error });
        await pause(isBadToken ? MINUTE_MS : (refusal?.parameters.retry_after ?? 0) * 1000 || waitMs, signal);
      }
    }
  }

  /** The menu is the same for everyone, so the owner's commands are left to /help. */
  private async publishMenu(bot: BotConfig): Promise<void> {
    const menu = new Map<string, string>();
    for (const { operation } of this.skills.operationsOf(bot)) {
      const { command, access, description } = operation;
      const word = command?.name.split(' ')[0];
      if (word && !command?.hidden && access.role !== 'owner' && access.role !== 'deputy' && !menu.has(word))
        menu.set(word, description.slice(0, 256));
    }
    await this.telegram.api(bot).setMyCommands([...menu].map(([command, description]) => ({ command, description })));
  }
}
