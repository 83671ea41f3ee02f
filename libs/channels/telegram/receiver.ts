import { BadRequestException, Injectable, UnauthorizedException } from '@nestjs/common';
import type { Api } from 'grammy';
import type { Update } from 'grammy/types';
import { z } from 'zod';
import { Bus, RedisLink } from '#bus';
import type { Inbox, WebhookRequest } from '#channel';
import { type BotConfig, Log, Settings } from '#config';
import { isSameSecret } from '#secrets';
import { MINUTE_MS, pause } from '#time';
import { accountIdOf } from './account.js';
import { Clients } from './clients.js';
import { apiError, isBadToken, isConflict } from './errors.js';
import { noteConflict, pollerLock } from './poller-state.js';
import { ALLOWED_UPDATES, webhookPath, webhookSecret } from './subscription.js';
import { UpdateReader } from './update-reader.js';

const POLL_SECONDS = 25;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

const AnyUpdate = z.looseObject({ update_id: z.int() });

/** grammY declares the signal of a polyfill, which the standard one satisfies at run time. */
type GrammySignal = Parameters<Api['getUpdates']>[1];

/** Receives a bot's updates, by polling or by webhook. */
@Injectable()
export class Receiver {
  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly bus: Bus,
    private readonly redis: RedisLink,
    private readonly clients: Clients,
    private readonly reader: UpdateReader,
  ) {}

  /** With a public URL it registers the webhook. Otherwise one replica at a time polls. */
  listen(bot: BotConfig, inbox: Inbox, signal: AbortSignal): Promise<void> {
    const publicUrl = this.settings.values.TELEGRAM_WEBHOOK_URL;
    if (publicUrl) return this.retry(bot, signal, () => this.registerWebhook(bot, publicUrl));
    return this.bus.exclusively(pollerLock(bot), signal, (held) =>
      this.retry(bot, held, () => this.poll(bot, inbox, held)),
    );
  }

  async receiveWebhook(bot: BotConfig, { headers, body }: WebhookRequest, inbox: Inbox): Promise<void> {
    const secret = String(headers['x-telegram-bot-api-secret-token'] ?? '');
    if (!accountIdOf(bot) || !isSameSecret(secret, webhookSecret(bot))) throw new UnauthorizedException();
    if (!AnyUpdate.safeParse(body).success) throw new BadRequestException('That is no Telegram update.');
    await inbox(await this.reader.read(bot, [body as Update]));
  }

  private async registerWebhook(bot: BotConfig, publicUrl: string): Promise<void> {
    const options = { secret_token: webhookSecret(bot), allowed_updates: ALLOWED_UPDATES };
    await (await this.clients.api(bot)).setWebhook(publicUrl + webhookPath(bot), options);
  }

  /** Polls until the signal aborts, or throws. A batch is confirmed by the next poll, after it has been stored. */
  private async poll(bot: BotConfig, inbox: Inbox, signal: AbortSignal): Promise<void> {
    const api = await this.clients.api(bot);
    const [webhook] = await Promise.all([api.getWebhookInfo(), this.clients.identity(bot)]);
    // Our own webhook is left from before a switch to polling. Anyone else's is kept, and "fleet doctor" names it.
    if (webhook.url?.endsWith(webhookPath(bot))) await api.deleteWebhook();

    // The offset is not stored: Telegram keeps what is unconfirmed, and its numbering can start again.
    let offset: number | undefined;
    while (!signal.aborted) {
      const updates = await api.getUpdates(
        { offset, timeout: POLL_SECONDS, allowed_updates: ALLOWED_UPDATES },
        signal as GrammySignal,
      );
      await inbox(await this.reader.read(bot, updates));
      const last = updates.at(-1);
      offset = last && last.update_id + 1;
    }
  }

  private async retry(bot: BotConfig, signal: AbortSignal, attempt: () => Promise<void>): Promise<void> {
    for (let waitMs = FIRST_RETRY_MS; !signal.aborted; waitMs = Math.min(waitMs * 2, LONGEST_RETRY_MS)) {
      const startedAt = performance.now();
      try {
        await attempt();
        return;
      } catch (error) {
        if (signal.aborted) return;
        if (performance.now() - startedAt > LONGEST_RETRY_MS) waitMs = FIRST_RETRY_MS;
        if (isConflict(error)) await noteConflict(this.redis, bot);
        const advice = isBadToken(error)
          ? `Telegram refuses TELEGRAM_BOT_TOKEN in ${bot.envPath}`
          : 'cannot take updates; run "fleet doctor" if it lasts';
        this.log.warn(advice, { bot: bot.name, error });
        const askedMs = (apiError(error)?.parameters.retry_after ?? 0) * 1000;
        await pause(isBadToken(error) ? MINUTE_MS : askedMs || waitMs, signal);
      }
    }
  }
}
