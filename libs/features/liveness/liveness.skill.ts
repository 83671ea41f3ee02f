import { Module } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, every, handleJob, Presence } from '#bus';
import { field, Log, Settings } from '#config';
import { rememberSecret } from '#secrets';
import type { Skill } from '#skill';
import { MINUTE_MS } from '#time';
import { Storage } from './storage.js';
import { Troubles } from './troubles.js';

const HEARTBEAT = defineJob({ name: 'liveness.heartbeat', host: 'responder', payload: z.object({}) });
const REQUEST_MS = 10_000;

/** Tells an outside monitor that the fleet is alive. As a job, it goes out only while Postgres and Redis work. */
@Module({ providers: [Storage, Troubles], exports: [Storage, Troubles] })
export class LivenessSkill implements Skill {
  readonly name = 'liveness';
  /** The storage alarm sends a message itself, which only egress may do. */
  readonly host = 'telegram-egress';
  readonly workers = async () => (await import('./workers.js')).LivenessWorkers;
  readonly operations = [];
  readonly jobs = [handleJob(HEARTBEAT, { next: every(MINUTE_MS), run: () => this.beat() })];
  private readonly url: string | undefined;

  constructor(
    settings: Settings,
    private readonly presence: Presence,
    private readonly log: Log,
  ) {
    this.url = settings.section({ HEARTBEAT_URL: field.httpUrl.optional() }).HEARTBEAT_URL;
    // The URL is a secret, because anyone who calls it can hide an outage.
    rememberSecret(this.url);
  }

  private async beat(): Promise<void> {
    if (!this.url) return;
    const down = Object.entries(await this.presence.report()).filter(([, { replicas }]) => replicas === 0);
    if (down.length > 0) return this.log.warn('heartbeat withheld', { down: down.map(([service]) => service) });
    try {
      const response = await fetch(this.url, { signal: AbortSignal.timeout(REQUEST_MS) });
      await response.body?.cancel();
      if (!response.ok) throw new Error(`It answered ${response.status}.`);
    } catch (error) {
      this.log.warn('HEARTBEAT_URL did not take the heartbeat', { error });
    }
  }
}
