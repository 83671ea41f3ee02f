import { isIP } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { type Env, envFileWarnings, parseEnv, readEnvFile, withoutBlanks } from './env-file.js';
import * as field from './fields.js';
import { homeFolder } from './home.js';
import { meantName } from './spelling.js';

const PRICE_LIST = /^[\w.:@/-]+=\d+(?:\.\d+)?\/\d+(?:\.\d+)?(?:\/\d+(?:\.\d+)?)?$/;

const Range = z.union([z.cidrv4(), z.cidrv6(), z.enum(['loopback', 'uniquelocal'])]);
const isProxy = (entry: string) => isIP(entry) > 0 || (Range.safeParse(entry).success && !entry.endsWith('/0'));

const FLEET_SETTINGS = {
  OWNER_USER_ID: field.userId.optional(),
  FLEET_TIMEZONE: field.timeZone.default('America/New_York'),
  LOG_LEVEL: field.choice(['debug', 'info', 'warn', 'error'], 'must be debug, info, warn or error').default('info'),
  FLEET_CURRENCY: z
    .string()
    .toUpperCase()
    .refine((code) => Intl.supportedValuesOf('currency').includes(code), 'must be a currency code, such as USD or EUR')
    .default('USD'),

  DATABASE_URL: z
    .url({ protocol: /^postgres(?:ql)?$/, error: 'must look like postgres://user@host/database' })
    .optional(),
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: 'must look like redis://host:6379' }).optional(),
  /** How long a replica may go without a heartbeat before its work is given to another. */
  LEASE_MS: field.count.pipe(z.number().min(1000, 'must be 1000 or more')).default(8000),
  HEALTH_FILE: field.text.optional(),

  /** Not HOST, which some shells and toolchains export, and which would then open the servers to the network. */
  FLEET_HOST: z
    .string()
    .refine((host) => host === 'localhost' || isIP(host) > 0, 'must be an IP address, such as 127.0.0.1 or 0.0.0.0')
    .default('127.0.0.1'),
  TRUSTED_PROXIES: z
    .string()
    .transform(field.splitList)
    .pipe(z.array(z.string().refine(isProxy, 'must list addresses or ranges, such as 10.0.0.5 or 10.0.0.0/8')))
    .prefault('loopback'),
  PORT: field.port.default(3000),
  GATEWAY_PORT: field.port.default(3001),
  ADMIN_TOKEN: z.string().min(16, 'must be 16 characters or more; leave it unset to have one generated').optional(),

  TELEGRAM_API_ROOT: field.httpUrl.default('https://api.telegram.org'),
  TELEGRAM_WEBHOOK_URL: field.httpUrl.optional(),
  WEBHOOK_PORT: field.port.default(3002),
  SEND_GAP_MS: field.count.default(1000),
  SENDS_PER_GROUP_MINUTE: field.positiveCount.default(20),
  SENDS_PER_BOT_SECOND: field.positiveCount.default(30),

  /** Unset, each is the default of the catalog's first provider. */
  MODEL_FAST: field.text.optional(),
  MODEL_VOICE: field.text.optional(),
  MODEL_DEEP: field.text.optional(),
  MODEL_PRICES: z
    .string()
    .transform(field.splitList)
    .pipe(z.array(z.string().regex(PRICE_LIST, 'must list model=input/output in dollars per million tokens')))
    .prefault(''),
  MONTHLY_BUDGET_USD: field.dollars.default(300),
  DAILY_BUDGET_USD: field.dollars.default(3),
};

export const BOT_SETTINGS = {
  TELEGRAM_BOT_TOKEN: field.botToken.optional(),
  ALLOWED_GROUPS: field.idList,
  ALLOWED_USERS: field.idList,
  EDITORS: field.idList,
  OPERATORS: field.idList,
  MODEL_FAST: field.text.optional(),
  MODEL_VOICE: field.text.optional(),
  MODEL_DEEP: field.text.optional(),
  DAILY_BUDGET_USD: field.dollars.optional(),
};

/** The fleet's settings, from the home folder's `.env`. Environment variables override the file. */
export class Settings {
  readonly home: string;
  readonly values: z.output<z.ZodObject<typeof FLEET_SETTINGS>>;
  private readonly environment: Env;
  private readonly file: Env;
  private readonly declared = new Set<string>();

  constructor(environment: NodeJS.ProcessEnv = process.env) {
    this.home = homeFolder(environment);
    this.environment = withoutBlanks(environment);
    this.file = readEnvFile(this.envPath);
    this.values = this.section(FLEET_SETTINGS);
  }

  get envPath(): string {
    return join(this.home, '.env');
  }

  get zone(): string {
    return this.values.FLEET_TIMEZONE;
  }

  /** Reads settings that a feature declares for itself. */
  section<Shape extends z.ZodRawShape>(shape: Shape): z.output<z.ZodObject<Shape>> {
    for (const key of Object.keys(shape)) this.declared.add(key);
    const origin = (key: string) => (key in this.environment ? 'The environment' : this.envPath);
    return parseEnv(shape, { ...this.file, ...this.environment }, origin);
  }

  /**
   * Warnings about `.env`. An unknown key may belong to a service that runs elsewhere, so only likely typos are
   * reported.
   */
  warnings(): string[] {
    return envFileWarnings(this.envPath, (key) => {
      if (this.declared.has(key)) return undefined;
      if (key in BOT_SETTINGS) return `${key} is a bot's setting. Move it to bots/<name>/.env`;
      const meant = meantName(key, this.declared);
      return meant && `${key} is no setting. Rename it to ${meant}`;
    });
  }
}
