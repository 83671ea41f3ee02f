import { type Api, GrammyError } from 'grammy';
import type { RedisLink } from '#bus';
import { type BotConfig, type Finding, findingsFor, type Settings } from '#config';
import type { Db } from '#db';
import { webhookPath } from './subscription.js';

/** Long enough for a rival that was cut off to poll again, which cuts us off in turn. */
const PROBE_SECONDS = 4;
const CONFLICT_SECONDS = 60;

export const pollerLock = (bot: BotConfig): string => `poller:${bot.accountId}`;
const conflictKey = (bot: BotConfig) => `poll-conflict:${bot.accountId}`;

export const isConflict = (error: unknown): boolean => error instanceof GrammyError && error.error_code === 409;

export async function noteConflict(redis: RedisLink, bot: BotConfig): Promise<void> {
  await redis.shared.set(conflictKey(bot), 1, 'EX', CONFLICT_SECONDS).catch(() => undefined);
}

/** What the fleet's own poller has met of late. Undefined when no replica is polling for the bot. */
export async function pollerReport(db: Db, redis: RedisLink, bot: BotConfig): Promise<'clear' | 'rival' | undefined> {
  const where = { key: pollerLock(bot), status: 'leased' as const, leaseUntil: { gt: new Date() } };
  if ((await db.work.count({ where })) === 0) return undefined;
  return (await redis.shared.exists(conflictKey(bot))) ? 'rival' : 'clear';
}

/** Without an offset the poll confirms nothing. It would cut off the fleet's own poller, so it is for when there is none. */
export async function probeForRival(api: Api): Promise<'clear' | 'rival'> {
  try {
    await api.getUpdates({ limit: 1, timeout: PROBE_SECONDS });
    return 'clear';
  } catch (error) {
    if (isConflict(error)) return 'rival';
    throw error;
  }
}

/** Whether the bot's updates can reach this fleet. */
export async function diagnoseUpdates(
  { values, envPath }: Settings,
  bot: BotConfig,
  api: Api,
  polling: () => Promise<'clear' | 'rival' | undefined>,
): Promise<Finding> {
  const hook = findingsFor(bot.name, 'webhook');
  const { url, last_error_message, pending_update_count } = await api.getWebhookInfo();
  const revoke = 'To shut it out for good, send /revoke to @BotFather and give the new token to "fleet init".';
  if (url && !url.endsWith(webhookPath(bot))) {
    // Only the host: the rest of a webhook's address is often its secret.
    return hook.fail(
      `Another program's webhook, at ${URL.parse(url)?.host}, takes its updates.`,
      `Stop that program, then open ${values.TELEGRAM_API_ROOT}/bot<token>/deleteWebhook. ${revoke}`,
    );
  }
  if (values.TELEGRAM_WEBHOOK_URL) {
    if (url !== values.TELEGRAM_WEBHOOK_URL + webhookPath(bot))
      return hook.warn('Its webhook is not registered yet.', 'Run "fleet up", which registers it.');
    if (!last_error_message || pending_update_count === 0) return hook.ok('Its webhook is registered.');
    return hook.fail(
      `Telegram cannot deliver to its webhook: ${last_error_message}`,
      `Have TELEGRAM_WEBHOOK_URL forwarded to port ${values.WEBHOOK_PORT}, or unset it in ${envPath} to poll.`,
    );
  }
  if (url) return hook.warn('A webhook of an earlier fleet is still set.', 'Run "fleet up", which removes it.');

  const { ok, warn, fail } = findingsFor(bot.name, 'poller');
  const state = await polling();
  if (!state) return warn('A competing poller was not looked for.', 'Mend the servers, then run this again.');
  return state === 'clear'
    ? ok('No webhook or other poller competes for its updates.')
    : fail(
        'Another program is polling with its token, and takes some of its messages.',
        `Stop that program. ${revoke}`,
      );
}
