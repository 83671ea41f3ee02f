import { Injectable } from '@nestjs/common';
import type { Api } from 'grammy';
import { TelegramClients } from '#bots';
import type { BotConfig } from '#config';
import { Intake } from '#skill';
import { ALLOWED_UPDATES, webhookPath } from './subscription.js';

const POLL_SECONDS = 25;

/** grammY declares the signal of a polyfill, which the standard one satisfies at run time. */
type GrammySignal = Parameters<Api['getUpdates']>[1];

@Injectable()
export class Poller {
  constructor(
    private readonly telegram: TelegramClients,
    private readonly intake: Intake,
  ) {}

  /** Polls until the signal aborts, or throws. Only the next poll confirms a batch, and that follows storing it. */
  async poll(bot: BotConfig, signal: AbortSignal): Promise<void> {
    const api = this.telegram.api(bot);
    const [me, webhook] = await Promise.all([this.telegram.identity(bot), api.getWebhookInfo()]);
    // Our own, from before a switch to polling. Anyone else's is left alone, and "fleet doctor" names it.
    if (webhook.url?.endsWith(webhookPath(bot))) await api.deleteWebhook();

    // Never stored: Telegram keeps what is unconfirmed, and its numbering can start again.
    let offset: number | undefined;
    while (!signal.aborted) {
      const updates = await api.getUpdates(
        { offset, timeout: POLL_SECONDS, allowed_updates: ALLOWED_UPDATES },
        signal as GrammySignal,
      );
      await this.intake.accept(bot, { channel: 'telegram', ...me }, updates);
      const last = updates.at(-1);
      offset = last && last.update_id + 1;
    }
  }
}
