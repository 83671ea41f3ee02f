import { createHmac } from 'node:crypto';
import type { BotConfig } from '#config';

/** Telegram remembers this list between calls, so it is always sent. */
export const ALLOWED_UPDATES = ['message', 'callback_query'] as const;

export const webhookPath = (bot: BotConfig): string => `/telegram/${bot.name}`;

/** Derived from the token, so that every replica has it without another setting. */
export function webhookSecret(bot: BotConfig): string {
  return createHmac('sha256', bot.env.TELEGRAM_BOT_TOKEN ?? '')
    .update('webhook')
    .digest('base64url');
}
