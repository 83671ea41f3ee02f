import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { ConfigError } from '#errors';
import { envFileWarnings, parseEnv, readEnvFile } from './env-file.js';
import { PACKAGE_ROOT } from './home.js';
import { BOT_SETTINGS, type Settings } from './settings.js';
import { meantName } from './spelling.js';
import { readTextFile } from './text-file.js';
import { describeIssues, readTriggers, type Triggers } from './triggers.js';

export const TIERS = ['fast', 'voice', 'deep'] as const;
export type Tier = (typeof TIERS)[number];

const SHIPPED = join(PACKAGE_ROOT, 'bots');
const FILES = ['.env', 'persona.md', 'triggers.yaml'];

/** One bot's configuration. The files in its home folder override those of the shipped bot with the same name. */
export class BotConfig {
  readonly folder: string;
  readonly env: z.output<z.ZodObject<typeof BOT_SETTINGS>>;
  readonly triggers: Triggers;
  readonly dailyBudgetUsd: number;

  constructor(
    readonly name: string,
    settings: Settings,
  ) {
    this.folder = join(settings.home, 'bots', name);
    if (!/^[\w-]{1,40}$/.test(name)) {
      throw new ConfigError(`${this.folder}: rename the folder, using only letters, digits, - and _.`);
    }
    this.env = parseEnv(BOT_SETTINGS, readEnvFile(this.envPath), () => this.envPath);
    this.triggers = readTriggers(join(SHIPPED, name, 'triggers.yaml'), this.triggersPath);
    this.readPersona();

    this.dailyBudgetUsd = this.env.DAILY_BUDGET_USD ?? settings.values.DAILY_BUDGET_USD;
  }

  get envPath(): string {
    return join(this.folder, '.env');
  }

  get triggersPath(): string {
    return join(this.folder, 'triggers.yaml');
  }

  get personaPath(): string {
    return join(this.folder, 'persona.md');
  }

  /** The persona file as it is now. */
  readPersona(): string {
    const text = readTextFile(this.personaPath) ?? readTextFile(join(SHIPPED, this.name, 'persona.md'));
    if (!text?.trim())
      throw new ConfigError(`${this.personaPath}: is missing or empty. Describe the bot's voice in it.`);
    return text.trim();
  }

  /** Warnings about misnamed files and settings in the bot's folder, which would otherwise be ignored. */
  warnings(): string[] {
    const strays = existsSync(this.folder) ? readdirSync(this.folder).filter((file) => !FILES.includes(file)) : [];
    const misnamed = strays.flatMap((file) => {
      const meant = meantName(file.replace(/\.txt$/, ''), FILES);
      const isMissed = meant && !existsSync(join(this.folder, meant));
      return isMissed ? [`${join(this.folder, file)} is not read. Rename it to ${meant}.`] : [];
    });
    const problemWith = (key: string) => {
      if (key in BOT_SETTINGS) return undefined;
      const meant = meantName(key, Object.keys(BOT_SETTINGS));
      return `${key} is no setting of a bot's. ${meant ? `Rename it to ${meant}` : "Remove it, or move it to the fleet's .env"}`;
    };
    return [...misnamed, ...envFileWarnings(this.envPath, problemWith)];
  }

  /** What `triggers.yaml` holds under `options.<skill>`. */
  options<Schema extends z.ZodType>(skill: string, schema: Schema): z.output<Schema> {
    const parsed = schema.safeParse(this.triggers.options[skill] ?? {});
    if (!parsed.success) throw new ConfigError(describeIssues(this.triggersPath, parsed.error, ['options', skill]));
    return parsed.data;
  }
}

function foldersIn(parent: string): string[] {
  if (!existsSync(parent)) return [];
  const isFolder = (name: string) => statSync(join(parent, name), { throwIfNoEntry: false })?.isDirectory();
  return readdirSync(parent).filter((name) => !name.startsWith('.') && isFolder(name));
}

export function shippedBotNames(): string[] {
  return foldersIn(SHIPPED);
}

/** The shipped bots, then the operator's own. */
export function botNames({ home }: Settings): string[] {
  return [...new Set([...shippedBotNames(), ...foldersIn(join(home, 'bots'))])];
}

/** The part of a token that names its account, and stays the same when the token is renewed. */
const accountIn = ({ env }: BotConfig) => env.TELEGRAM_BOT_TOKEN?.split(':')[0];

/** Every bot that loads, and for each of the others what is wrong with it. */
export function loadBots(settings: Settings): { bots: Map<string, BotConfig>; problems: Map<string, string> } {
  const bots = new Map<string, BotConfig>();
  const problems = new Map<string, string>();
  for (const name of botNames(settings)) {
    try {
      const bot = new BotConfig(name, settings);
      const twin = [...bots.values()].find((other) => accountIn(bot) && accountIn(other) === accountIn(bot));
      if (twin)
        throw new ConfigError(`${bot.envPath}: TELEGRAM_BOT_TOKEN is also ${twin.name}'s. Give each bot its own.`);
      bots.set(name, bot);
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      problems.set(name, error.message);
    }
  }
  return { bots, problems };
}
