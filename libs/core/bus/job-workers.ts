import { Injectable } from '@nestjs/common';
import { Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { Log, Settings } from '#config';
import { RedisLink } from './redis-link.js';

/** The process's BullMQ workers. Each opens one connection to wait on, and they share another for all else. */
@Injectable()
export class JobWorkers {
  private readonly workers: Worker[] = [];
  private connection?: Redis;

  constructor(
    private readonly redis: RedisLink,
    private readonly log: Log,
    private readonly settings: Settings,
  ) {}

  /** Calls `take` with the id of each work row that arrives on the queue. */
  listen(queue: string, concurrency: number, take: (id: number) => Promise<void>): void {
    const { LEASE_MS } = this.settings.values;
    const worker = new Worker<{ id: number }>(queue, ({ data }) => take(data.id), {
      connection: (this.connection ??= this.redis.open()),
      concurrency,
      runRetryDelay: 1000,
      skipVersionCheck: true,
      // If a worker dies before it claims the row, BullMQ's lock blocks a second entry for it. Keep that to one lease.
      lockDuration: LEASE_MS,
      stalledInterval: Math.ceil(LEASE_MS / 2),
    });
    this.workers.push(worker.on('error', (error) => this.log.debug('job worker error', { queue, error })));
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close(true)));
  }
}
