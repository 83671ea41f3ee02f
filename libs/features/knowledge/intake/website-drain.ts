import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { z } from 'zod';
import { Bus } from '#bus';
import { Log, Settings } from '#config';
import { Db } from '#db';
import { describeError } from '#errors';
import { Posts } from '#posts';
import { Clock, MINUTE_MS, pause } from '#time';
import { jsonOf, postJson } from '../post-json.js';
import { KnowledgeSettings } from '../settings.js';
import { WebsiteQueue } from './website.js';

const TIMEOUT_MS = 15_000;
/** Contributions from other sources wait while a batch is stored. */
const BATCH = 250;

/** Upstash bills by the command, so a quiet list is read less often. */
const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 10_000;
const BUSY_FOR_MS = 2 * MINUTE_MS;
const FAILURES_BEFORE_ALERT = 3;

const Listed = z.object({ result: z.array(z.string()) });
const Removed = z.array(z.object({ result: z.int() }));

/** Moves the website's Upstash list into Postgres. The website keeps only its newest 1,000, so nothing waits there. */
@Injectable()
export class WebsiteDrain implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();

  constructor(
    private readonly settings: Settings,
    private readonly knowledge: KnowledgeSettings,
    private readonly log: Log,
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly posts: Posts,
    private readonly queue: WebsiteQueue,
    private readonly clock: Clock,
  ) {}

  onApplicationBootstrap(): void {
    if (this.knowledge.values.ZG_UPSTASH_REST_URL)
      void this.bus.exclusively('website-drain', this.stopping.signal, (held) => this.poll(held));
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async poll(signal: AbortSignal): Promise<void> {
    let busyAt = performance.now();
    let failures = 0;
    while (!signal.aborted) {
      try {
        if ((await this.drain(signal)) > 0) busyAt = performance.now();
        failures = 0;
      } catch (error) {
        if (++failures === FAILURES_BEFORE_ALERT) await this.report(error);
      }
      await pause(performance.now() - busyAt < BUSY_FOR_MS ? BUSY_POLL_MS : IDLE_POLL_MS, signal);
    }
  }

  /**
   * Returns how many items it took off the list. An item is removed only after it is stored, and by its exact string.
   */
  private async drain(signal: AbortSignal): Promise<number> {
    const list = this.knowledge.preset.websiteList;
    const oldestFirst = Listed.parse(await this.send('', ['LRANGE', list, 0, -1])).result.toReversed();
    let removed = 0;
    for (let start = 0; start < oldestFirst.length && !signal.aborted; start += BATCH) {
      const batch = oldestFirst.slice(start, start + BATCH);
      await this.queue.take(batch);
      const answers = await this.send(
        '/pipeline',
        batch.map((raw) => ['LREM', list, 1, raw]),
      );
      for (const { result } of Removed.parse(answers)) removed += result;
    }
    return removed;
  }

  private async send(path: string, body: unknown[]): Promise<unknown> {
    const { ZG_UPSTASH_REST_URL: url, ZG_UPSTASH_REST_TOKEN: token } = this.knowledge.values;
    return jsonOf(await postJson(`${url}${path}`, body, { token, timeoutMs: TIMEOUT_MS }));
  }

  private async report(error: unknown): Promise<void> {
    this.log.warn("the website's queue is not being drained", { error });
    const why = error instanceof z.ZodError ? 'Upstash refused a command.' : describeError(error);
    const text = `The website's contributions cannot be fetched or removed; I keep trying. Check ZG_UPSTASH_REST_URL, and that ZG_UPSTASH_REST_TOKEN may write.\n${why}`;
    await this.posts.alert(this.db, `website-drain:${this.clock.today(this.settings.zone)}`, { text });
  }
}
