import type { Api } from 'grammy';
import type { UserFromGetMe } from 'grammy/types';
import { type BotConfig, type Finding, findingsFor, type Settings } from '#config';
import { describeError } from '#errors';
import { createClient } from '../clients.js';
import { hasCode, isBadToken } from '../errors.js';

const REQUEST_SECONDS = 10;

export function telegramApi(settings: Settings, token: string): Promise<Api> {
  return createClient(settings, token, REQUEST_SECONDS);
}

export function telegramAway(name: string, check: string, error: unknown): Finding {
  return findingsFor(name, check).warn(
    `Telegram did not answer, so this was not checked (${describeError(error)}).`,
    'Check the network and TELEGRAM_API_ROOT.',
  );
}

export async function checkToken(name: string, api: Api): Promise<{ finding: Finding; me?: UserFromGetMe }> {
  const { ok, fail } = findingsFor(name, 'token');
  try {
    const me = await api.getMe();
    return { me, finding: ok(`Its token is that of @${me.username}.`) };
  } catch (error) {
    if (!isBadToken(error)) return { finding: telegramAway(name, 'token', error) };
    const fix = 'Send /token to @BotFather, and give the answer to "fleet init".';
    return { finding: fail('Telegram refuses its TELEGRAM_BOT_TOKEN.', fix) };
  }
}

export function checkPrivacy(name: string, me: UserFromGetMe): Finding {
  const { ok, warn } = findingsFor(name, 'privacy');
  if (me.can_read_all_group_messages) return ok('Privacy mode is off, so @mentions reach it.');
  return warn(
    'Privacy mode is on, so plain @mentions in groups do not reach it.',
    `Send /setprivacy to @BotFather, choose @${me.username} and Disable, then add it to each group again. Or make it an admin there.`,
  );
}

/** A bot cannot start a chat. Telegram refuses "typing" exactly when it would refuse a message, so that is the test. */
export async function checkAlerts(ownerId: string, messengers: { bot: BotConfig; api: Api; me: UserFromGetMe }[]) {
  const { ok, fail } = findingsFor('owner', 'alerts');
  for (const { bot, api } of messengers) {
    try {
      await api.sendChatAction(Number(ownerId), 'typing');
      return ok(`Alerts reach the owner through ${bot.name}.`);
    } catch (error) {
      if (!hasCode(error, 400, 403)) return telegramAway('owner', 'alerts', error);
    }
  }
  return fail(
    'The owner has not started any bot, or has blocked them, so no alert can arrive.',
    `As the owner, open https://t.me/${messengers[0]?.me.username} and send /start.`,
  );
}
