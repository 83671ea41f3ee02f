import type { INestApplication, Type } from '@nestjs/common';
import type { Settings } from './settings.js';

export const SERVICES = [
  'telegram-ingress',
  'classifier',
  'responder',
  'guardrail',
  'telegram-egress',
  'devz-dispatcher',
  'research-intake',
  'bonfire-gateway',
  'consolidator',
  'admin',
] as const;

export type Service = (typeof SERVICES)[number];

/** What each app exports as `service`. */
export interface ServiceApp {
  module: Type;
  http?: {
    /** Undefined when these settings need no server. */
    port(settings: Settings): { setting: string; value: number } | undefined;
    /** Adds middleware before the app starts. */
    prepare(app: INestApplication): void | Promise<void>;
  };
}
