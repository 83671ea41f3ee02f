import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { field, Preset, Settings } from '#config';
import { ConfigError } from '#errors';
import { KNOWLEDGE_PRESET } from './preset.js';

const KNOWLEDGE_SETTINGS = {
  BONFIRE_API_KEY: field.text.optional(),
  BONFIRE_ID: field.text.optional(),
  BONFIRE_API_URL: field.httpUrl.default('https://tnt-v2.api.bonfires.ai'),
  BONFIRE_STEWARD_FIDS: field.idList,
  BONFIRE_STEWARD_IDS: field.idList,
  BONFIRE_TRUST_RESPECT: field.positiveCount.optional(),
  BONFIRE_TRUST_PROMOTIONS: field.positiveCount.optional(),
  NEYNAR_API_KEY: field.text.optional(),
  NEYNAR_API_URL: field.httpUrl.default('https://api.neynar.com'),
  OPTIMISM_RPC_URL: field.httpUrl.default('https://mainnet.optimism.io'),
  ZG_UPSTASH_REST_URL: field.httpUrl.optional(),
  ZG_UPSTASH_REST_TOKEN: field.text.optional(),
  /** Where members reach the gateway. */
  GATEWAY_URL: field.httpUrl.optional(),
  GATEWAY_REQUESTS_PER_MINUTE: field.positiveCount.default(600),
  QUICK_AUTH_URL: field.httpUrl.default('https://auth.farcaster.xyz'),
  QUICK_AUTH_DOMAINS: z
    .string()
    .transform((list) =>
      list
        .toLowerCase()
        .split(/[\s,;]+/)
        .filter(Boolean),
    )
    .pipe(z.array(z.string().regex(/^[a-z\d.-]+(?::\d+)?$/, 'must be bare domains, such as example.org')))
    .prefault(''),
};

type Values = z.output<z.ZodObject<typeof KNOWLEDGE_SETTINGS>>;

/** Pairs of settings where the first has no effect without the second. */
const NEEDS: [keyof Values, keyof Values][] = [
  ['BONFIRE_API_KEY', 'BONFIRE_ID'],
  ['BONFIRE_ID', 'BONFIRE_API_KEY'],
  ['ZG_UPSTASH_REST_URL', 'ZG_UPSTASH_REST_TOKEN'],
  ['ZG_UPSTASH_REST_TOKEN', 'ZG_UPSTASH_REST_URL'],
  ['BONFIRE_TRUST_RESPECT', 'NEYNAR_API_KEY'],
];

@Injectable()
export class KnowledgeSettings {
  readonly values: Values;
  readonly preset: typeof KNOWLEDGE_PRESET.neutral;

  constructor(settings: Settings, preset: Preset) {
    this.preset = preset.get(KNOWLEDGE_PRESET);
    this.values = settings.section(KNOWLEDGE_SETTINGS);
    for (const [given, needed] of NEEDS) {
      if (this.values[given] && !this.values[needed])
        throw new ConfigError(`${given} is set, so ${needed} is needed too. Add it to ${settings.envPath}.`);
    }
  }
}
