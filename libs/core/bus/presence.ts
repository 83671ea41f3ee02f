import { hostname } from 'node:os';
import { Injectable } from '@nestjs/common';
import { type Service, SERVICES } from '#config';
import { Db } from '#db';
import { RedisLink } from './redis-link.js';

const KEY = 'fleet:replicas';
const BEAT_MS = 2000;
const SILENT_MS = 10_000;

const STAGES: Record<string, Service> = { update: 'classifier', draft: 'guardrail', send: 'telegram-egress' };

export interface ServiceHealth {
  replicas: number;
  /** Messages and jobs that are due, or under way. */
  waiting: number;
  oldestWaitingSeconds: number;
  setAside: number;
}

/** Which services are running, and how far behind each is. */
@Injectable()
export class Presence {
  private readonly members: string[] = [];
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly redis: RedisLink,
    private readonly db: Db,
  ) {}

  async announce(service: Service): Promise<void> {
    this.members.push(`${service}/${hostname()}/${process.pid}`);
    this.timer ??= setInterval(() => void this.beat(), BEAT_MS).unref();
    await this.beat();
  }

  async withdraw(): Promise<void> {
    clearInterval(this.timer);
    if (this.members.length > 0) await this.redis.shared.zrem(KEY, ...this.members).catch(() => undefined);
  }

  async report(): Promise<Record<Service, ServiceHealth>> {
    const [alive, queues] = await Promise.all([
      this.redis.shared.zrangebyscore(KEY, Date.now() - SILENT_MS, '+inf'),
      // A message has waited since it arrived, and a job since it fell due.
      this.db.$queryRaw<{ queue: string; waiting: number; age: number | null; setAside: number }[]>`
        SELECT queue, count(*) FILTER (WHERE status <> 'failed')::int AS waiting,
          count(*) FILTER (WHERE status = 'failed')::int AS "setAside",
          extract(epoch FROM now() - min(CASE WHEN queue LIKE 'jobs.%' THEN "dueAt" ELSE "createdAt" END)
            FILTER (WHERE status <> 'failed'))::float8 AS age
        FROM "Work" WHERE status IN ('ready', 'leased', 'failed') AND (queue NOT LIKE 'jobs.%' OR "dueAt" <= now()) GROUP BY queue`,
    ]);
    const healthOf = (service: Service): ServiceHealth => {
      const own = queues.filter(({ queue }) => (STAGES[queue] ?? queue.split('.')[1]) === service);
      return {
        replicas: alive.filter((member) => member.startsWith(`${service}/`)).length,
        waiting: own.reduce((sum, { waiting }) => sum + waiting, 0),
        oldestWaitingSeconds: Math.max(0, ...own.map(({ age }) => Math.round((age ?? 0) * 10) / 10)),
        setAside: own.reduce((sum, { setAside }) => sum + setAside, 0),
      };
    };
    return Object.fromEntries(SERVICES.map((service) => [service, healthOf(service)])) as Record<
      Service,
      ServiceHealth
    >;
  }

  private async beat(): Promise<void> {
    const now = Date.now();
    const { shared } = this.redis;
    await Promise.allSettled([
      shared.zadd(KEY, ...this.members.flatMap((member) => [now, member])),
      shared.zremrangebyscore(KEY, 0, now - SILENT_MS),
    ]);
  }
}
