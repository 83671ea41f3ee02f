import { join } from 'node:path';
import type { SecretQuestion } from '#channel';
import { botNames, findingsFor, readEnvFile, type Settings } from '#config';
import { checkPrivacy, checkToken, telegramApi } from './bot-checks.js';

export function tokenQuestion(settings: Settings, name: string): SecretQuestion {
  const key = 'TELEGRAM_BOT_TOKEN';
  const { fail } = findingsFor(name, 'token');
  const pathOf = (bot: string) => join(settings.home, 'bots', bot, '.env');
  const accountOf = (token = '') => token.split(':')[0];
  return {
    label: `Telegram token for ${name}`,
    path: pathOf(name),
    key,
    shape: /\d+:[\w-]{3,}/,
    misshapen: fail(
      'That is no bot token.',
      'Copy all of it from @BotFather: digits, a colon, then letters and digits.',
    ),
    check: async (token) => {
      const twin = botNames(settings).find(
        (other) => other !== name && accountOf(readEnvFile(pathOf(other))[key]) === accountOf(token),
      );
      if (twin) return [fail(`That token is ${twin}'s.`, 'Give each bot its own: send /newbot to @BotFather.')];
      const { finding, me } = await checkToken(name, await telegramApi(settings, token));
      return me ? [finding, checkPrivacy(name, me)] : [finding];
    },
  };
}
