import { Bots, People } from '#bots';
import { RedisLink } from '#bus';
import { PROVIDERS } from '#catalog';
import { type BotConfig, type Finding, findingsFor, loadBots, Settings } from '#config';
import { Db } from '#db';
import { ConfigError, describeError } from '#errors';
import { useProxies } from '#fetching';
import { Providers } from '#models';
import { redactSecrets } from '#secrets';
import { Hooks } from '#skill';
import { diagnoseUpdates, pollerReport, probeForRival } from '../../telegram-ingress/index.js';
import { withCore, withoutServers } from '../core.js';
import { checkAlerts, checkPrivacy, checkToken, telegramApi, telegramAway } from './bot-checks.js';
import { formatFinding } from './report.js';

/** What is known of the fleet. Without its servers, that is only what its files say. */
interface Survey {
  settings: Settings;
  servers: Finding;
  bots: BotConfig[];
  problems: Map<string, string>;
  ownerId?: string | null;
  pollers?: Map<string, 'clear' | 'rival' | undefined>;
}

async function survey(): Promise<Survey> {
  const settings = new Settings();
  await useProxies(settings);
  const { ok, fail } = findingsFor('fleet', 'servers');
  const where = (url?: string) => (url ? 'external' : 'embedded');
  try {
    return await withCore(async (core) => {
      const { messengers: bots, problems } = core.get(Bots);
      const report = async (bot: BotConfig) =>
        [bot.name, await pollerReport(core.get(Db), core.get(RedisLink), bot)] as const;
      const { DATABASE_URL, REDIS_URL } = settings.values;
      return {
        settings: core.get(Settings),
        servers: ok(`Postgres (${where(DATABASE_URL)}) and Redis (${where(REDIS_URL)}) answer.`),
        bots,
        problems,
        ownerId: (await core.get(People).fleet()).ownerId,
        pollers: new Map(await Promise.all(bots.map(report))),
      };
    });
  } catch (error) {
    const { bots, problems } = loadBots(settings);
    const ownerId = settings.values.OWNER_USER_ID;
    return { settings, servers: fail(describeError(error)), bots: [...bots.values()], problems, ownerId };
  }
}

function checkFiles({ settings, bots, problems }: Survey): Finding[] {
  const { ok, warn } = findingsFor('fleet', 'settings');
  const findings = [
    ...[...problems].map(([name, problem]) => findingsFor(name, 'settings').fail(problem)),
    ...[settings, ...bots].flatMap((source) => source.warnings()).map((warning) => warn(warning)),
  ];
  return findings.length > 0 ? findings : [ok(`The files in ${settings.home} are sound.`)];
}

async function checkModels({ settings, bots }: Survey): Promise<Finding[]> {
  return Providers.from(settings, PROVIDERS).diagnose(bots);
}

async function checkBot({ settings, pollers }: Survey, bot: BotConfig, token: string) {
  const api = telegramApi(settings, token);
  const { finding, me } = await checkToken(bot.name, api);
  if (!me) return { bot, api, me, findings: [{ ...finding, status: 'fail' as const }] };
  const polling = async () => pollers && (pollers.get(bot.name) ?? probeForRival(api));
  const updates = await diagnoseUpdates(settings, bot, api, polling).catch((error: unknown) =>
    telegramAway(bot.name, 'poller', error),
  );
  return { bot, api, me, findings: [finding, checkPrivacy(bot.name, me), updates] };
}

async function checkTelegram(fleet: Survey): Promise<Finding[]> {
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

async function checkSkills({ settings, servers }: Survey): Promise<Finding[]> {
  try {
    return await withoutServers(settings, (core) => core.get(Hooks).doctor());
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    // A skill's bad setting also keeps the fleet from opening, and is reported once.
    return describeError(error) === servers.message ? [] : [findingsFor('fleet', 'settings').fail(error.message)];
  }
}

async function examine(): Promise<Finding[]> {
  try {
    const fleet = await survey();
    const outside = await Promise.all([checkModels(fleet), checkTelegram(fleet), checkSkills(fleet)]);
    return [...checkFiles(fleet), fleet.servers, ...outside.flat()];
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return [findingsFor('fleet', 'settings').fail(error.message)];
  }
}

/** Checks the set-up, and exits with 1 if any check fails. */
export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const checks = await examine();
  const count = (wanted: Finding['status']) => checks.filter(({ status }) => status === wanted).length;
  const ok = count('fail') === 0;
  const summary = `\n${count('ok')} passed, ${count('warn')} to look at, ${count('fail')} failed.`;
  const safely = (_key: string, value: unknown) => (typeof value === 'string' ? redactSecrets(value) : value);
  console.log(json ? JSON.stringify({ ok, checks }, safely) : [...checks.map(formatFinding), summary].join('\n'));
  if (!ok) process.exitCode = 1;
}
