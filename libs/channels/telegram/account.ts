import type { BotConfig } from '#config';

/** The bot's own Telegram id, which is the first part of its token. */
export function accountIdOf(bot: BotConfig): string | undefined {
  return bot.env.TELEGRAM_BOT_TOKEN?.split(':')[0];
}
