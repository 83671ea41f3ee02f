import { Bots, People } from '#bots';
import { RedisLink } from '#bus';
import { channelSetups, PROVIDERS } from '#catalog';
import type { FleetToCheck } from '#channel';
import { type BotConfig, type Finding, findingsFor, loadBots, Settings } from '#config';
import { Db } from '#db';
import { ConfigError, describeError } from '#errors';
import { useProxies } from '#fetching';
import { Providers } from '#models';
import { redactSecrets } from '#secrets';
import { Hooks } from '#skill';
import { withCore, withoutServers } from '../core.js';
import { formatFinding } from './report.js';

/** What is known of the fleet. Without its servers, that is only what its files say. */
interface Survey {
  settings: Settings;
  servers: Finding;
  bots: BotConfig[];
  problems: Map<string, string>;
  channels: Finding[];
}

async function survey(): Promise<Survey> {
  const settings = new Settings();
  await useProxies(settings);
  const { ok, fail } = findingsFor('fleet', 'servers');
  const where = (url?: string) => (url ? 'external' : 'embedded');
  try {
    return await withCore(async (core) => {
      const { messengers: bots, problems } = core.get(Bots);
      const { ownerId } = await core.get(People).fleet();
      const servers = { db: core.get(Db), redis: core.get(RedisLink) };
      const { DATABASE_URL, REDIS_URL } = settings.values;
      return {
        settings: core.get(Settings),
        servers: ok(`Postgres (${where(DATABASE_URL)}) and Redis (${where(REDIS_URL)}) answer.`),
        bots,
        problems,
        channels: await checkChannels({ settings: core.get(Settings), bots, ownerId, servers }),
      };
    });
  } catch (error) {
    const { bots, problems } = loadBots(settings);
    const channels = await checkChannels({
      settings,
      bots: [...bots.values()],
      ownerId: settings.values.OWNER_USER_ID,
    });
    return { settings, servers: fail(describeError(error)), bots: [...bots.values()], problems, channels };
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

async function checkChannels(fleet: FleetToCheck): Promise<Finding[]> {
  const setups = await channelSetups();
  return (await Promise.all(setups.map((setup) => setup.diagnose(fleet)))).flat();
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
    const [models, skills] = await Promise.all([checkModels(fleet), checkSkills(fleet)]);
    return [...checkFiles(fleet), fleet.servers, ...models, ...fleet.channels, ...skills];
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
