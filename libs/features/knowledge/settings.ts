import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { field, Settings } from '#config';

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
  /** Where members reach the gateway. */
  GATEWAY_URL: field.httpUrl.optional(),
};

@Injectable()
export class KnowledgeSettings {
  readonly values: z.output<z.ZodObject<typeof KNOWLEDGE_SETTINGS>>;

  constructor(settings: Settings) {
    this.values = settings.section(KNOWLEDGE_SETTINGS);
  }
}
