import type { Api } from 'grammy';
import type { FleetToCheck } from '#channel';
import { type BotConfig, type Finding, findingsFor } from '#config';
import { isConflict } from '../errors.js';
import { type PollerState, pollerState } from '../poller-state.js';
import { webhookPath } from '../subscription.js';

/** Our poll interrupts a competing one. This is long enough for that program to poll again and interrupt ours. */
const TEST_POLL_SECONDS = 4;

/** A poll without an offset confirms nothing. It would interrupt the fleet's own poller, so it is used only without one. */
async function testPoll(api: Api): Promise<PollerState> {
  try {
    await api.getUpdates({ limit: 1, timeout: TEST_POLL_SECONDS });
    return 'alone';
  } catch (error) {
    if (isConflict(error)) return 'competing';
    throw error;
  }
}

/** Whether the bot's updates can reach this fleet. */
export async function checkUpdates({ settings, servers }: FleetToCheck, bot: BotConfig, api: Api): Promise<Finding> {
  const { values, envPath } = settings;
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
  if (!servers) return warn('A competing poller was not looked for.', 'Mend the servers, then run this again.');
  const state = (await pollerState(servers.db, servers.redis, bot)) ?? (await testPoll(api));
  return state === 'alone'
    ? ok('No webhook or other poller competes for its updates.')
    : fail(
        'Another program is polling with its token, and takes some of its messages.',
        `Stop that program. ${revoke}`,
      );
}
