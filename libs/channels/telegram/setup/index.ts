import type { ChannelSetup, FleetToCheck } from '#channel';
import { type BotConfig, botNames, type Finding, findingsFor } from '#config';
import { checkAlerts, checkPrivacy, checkToken, telegramApi, telegramAway } from './bot-checks.js';
import { tokenQuestion } from './token-question.js';
import { checkUpdates } from './update-checks.js';

export const setup: ChannelSetup = {
  hint: 'For a bot token, send /newbot to @BotFather on Telegram. One bot is enough to begin.',
  questions: (settings) => botNames(settings).map((name) => tokenQuestion(settings, name)),
  diagnose,
};

async function checkBot(fleet: FleetToCheck, bot: BotConfig, token: string) {
  const api = await telegramApi(fleet.settings, token);
  const { finding, me } = await checkToken(bot.name, api);
  if (!me) return { bot, api, me, findings: [{ ...finding, status: 'fail' as const }] };
  const updates = await checkUpdates(fleet, bot, api).catch((error: unknown) =>
    telegramAway(bot.name, 'poller', error),
  );
  return { bot, api, me, findings: [finding, checkPrivacy(bot.name, me), updates] };
}

async function diagnose(fleet: FleetToCheck): Promise<Finding[]> {
  const checked = await Promise.all(
    fleet.bots.flatMap((bot) => (bot.env.TELEGRAM_BOT_TOKEN ? [checkBot(fleet, bot, bot.env.TELEGRAM_BOT_TOKEN)] : [])),
  );
  if (checked.length === 0) return [findingsFor('fleet', 'token').warn('No bot is on Telegram.', 'Run "fleet init".')];

  const findings = checked.flatMap((result) => result.findings);
  const messengers = checked.flatMap(({ bot, api, me }) => (me ? [{ bot, api, me }] : []));
  if (fleet.ownerId === null) {
    const fix = 'Run "fleet up", and send the /claim command that it prints to any bot.';
    findings.push(findingsFor('owner', 'alerts').warn('Nobody has claimed the fleet.', fix));
  }
  if (fleet.ownerId && messengers.length > 0) findings.push(await checkAlerts(fleet.ownerId, messengers));
  return findings;
}
