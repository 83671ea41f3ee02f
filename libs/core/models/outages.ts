import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { RedisLink } from '#bus';
import { Db } from '#db';
import { Posts } from '#posts';
import { Clock, MINUTE_MS } from '#time';

const KEY = 'fleet:model-outages';
/** A shorter outage is not worth an alert. */
const LASTING_MS = MINUTE_MS;
/** A failure older than this is ignored, since the model may have recovered without being called. */
const CURRENT_MS = 20 * MINUTE_MS;
const CLEAR_MS = 1000;

const Span = z.object({ since: z.number(), lastFailure: z.number() });

/** Tracks the models whose latest call got no answer. It is kept in Redis, so all replicas see the same. */
@Injectable()
export class ModelOutages {
  private readonly clearedAt = new Map<string, number>();

  constructor(
    private readonly redis: RedisLink,
    private readonly db: Db,
    private readonly posts: Posts,
    private readonly clock: Clock,
  ) {}

  /** Another replica may have recorded a failure, so it is cleared now and then even if none was seen here. */
  answered(model: string): void {
    const now = performance.now();
    if (now - (this.clearedAt.get(model) ?? -Infinity) < CLEAR_MS) return;
    this.clearedAt.set(model, now);
    this.redis.shared.hdel(KEY, model).catch(() => undefined);
  }

  /** Models that fail at the same time count as one outage, and raise one alert. */
  async failed(model: string): Promise<void> {
    this.clearedAt.delete(model);
    const lastFailure = this.clock.now();
    const since = (await this.current())?.since ?? lastFailure;
    await this.redis.shared.hset(KEY, model, JSON.stringify({ since, lastFailure })).catch(() => undefined);
    if (lastFailure - since >= LASTING_MS) await this.alertOwner();
  }

  async current(): Promise<{ models: string[]; since: number } | undefined> {
    const stored = await this.redis.shared.hgetall(KEY).catch(() => ({}));
    const away = Object.entries<string>(stored)
      .map(([model, span]) => ({ model, ...Span.parse(JSON.parse(span)) }))
      .filter(({ lastFailure }) => this.clock.now() - lastFailure < CURRENT_MS);
    if (away.length === 0) return undefined;
    return { models: away.map(({ model }) => model), since: Math.min(...away.map(({ since }) => since)) };
  }

  /** Sends at most one alert for each outage. */
  async alertOwner(): Promise<void> {
    const outage = await this.current();
    if (!outage) return;
    const text = `The model service is not answering (${outage.models.join(', ')}). Commands still work. Questions wait for it, and whoever has waited too long is told to ask again.`;
    await this.posts.alert(this.db, `model-outage:${outage.since}`, { text });
  }
}
