import { Injectable } from '@nestjs/common';
import { Worker } from 'bullmq';
import { z } from 'zod';
import { Log, type Service, Settings } from '#config';
import { Db, type Tx } from '#db';
import { describeError } from '#errors';
import { Bus, type Placement, type SetAside } from './bus.js';
import type { Delivery } from './delivery.js';
import { defineQueue, finish, type Outcome, postpone } from './outcome.js';
import { jobQueueName } from './publisher.js';
import { RedisLink } from './redis-link.js';

const WORKER_CONCURRENCY = 100;
const BUSY_RETRY_MS = 1000;

/** `missed` marks a run of a recurring job that a restored fleet must not make up for. */
const Envelope = z.object({ job: z.string(), payload: z.unknown(), missed: z.boolean().optional() });
const recurringKey = (job: string) => `every:${job}`;
const queueOf = (host: Service) => defineQueue(jobQueueName(host), Envelope);

export interface Job<Payload> {
  name: string;
  host: Service;
  payload: z.ZodType<Payload>;
}

export function defineJob<Payload>(job: Job<Payload>): Job<Payload> {
  return job;
}

export interface JobRun {
  /** The same on every attempt, so it can key model calls and posts. */
  id: number;
  signal: AbortSignal;
}

export interface JobHandler<Payload = unknown> {
  job: Job<Payload>;
  /** Runs at least once. Throw an Outage to wait; any other error uses up one of four attempts. */
  run(payload: Payload, run: JobRun): Promise<void>;
  /** Called when the last attempt has failed. */
  giveUp?(payload: Payload, error: string): Promise<void>;
  /** Makes the job recur, from the first start on. Runs that were missed collapse into one. */
  next?(now: Date): Date;
  /** How many may run at once in one process. */
  concurrency?: number;
}

export function handleJob<Payload>(job: Job<Payload>, handler: Omit<JobHandler<Payload>, 'job'>): JobHandler {
  return { job, ...handler };
}

export function every(ms: number): (now: Date) => Date {
  return (now) => new Date(now.getTime() + ms);
}

type MissListener = (job: string, error: string) => Promise<void>;

/** Timed and long work: rows in Postgres, which BullMQ hands to the service that hosts them. */
@Injectable()
export class Jobs {
  private readonly handlers = new Map<string, JobHandler>();
  private readonly active = new Map<string, number>();
  private readonly missListeners: MissListener[] = [];
  private readonly workers: Worker[] = [];

  constructor(
    private readonly bus: Bus,
    private readonly db: Db,
    private readonly redis: RedisLink,
    private readonly log: Log,
    private readonly settings: Settings,
  ) {
    bus.onSetAside(async ({ message, error }) => {
      const { job = '', payload } = Envelope.safeParse(message).data ?? {};
      const handler = this.handlers.get(job);
      const parsed = handler?.job.payload.safeParse(payload);
      if (parsed?.success) await handler?.giveUp?.(parsed.data, error);
      return [];
    });
  }

  /** Adds a job as part of `tx`. A key that was used in the last 30 days adds nothing. */
  add<Payload>(tx: Tx, job: Job<Payload>, payload: Payload, placement: Placement = {}): Promise<void> {
    return this.addAll(tx, job, [{ ...placement, payload }]);
  }

  /** Adds many in one statement. */
  async addAll<Payload>(tx: Tx, job: Job<Payload>, runs: (Placement & { payload: Payload })[]): Promise<void> {
    const items = runs.map(({ payload, ...placement }) => ({ ...placement, message: { job: job.name, payload } }));
    if (items.length > 0) await this.bus.send(tx, queueOf(job.host), items);
  }

  /** Frees the key. A run that is under way sees its signal abort at the next heartbeat. */
  async cancel(tx: Tx, key: string): Promise<void> {
    await tx.work.deleteMany({ where: { key } });
  }

  /** Call it before `start`: from a skill's `jobs`, or from a provider's constructor or `onModuleInit`. */
  register(...handlers: JobHandler[]): void {
    for (const handler of handlers) {
      if (this.handlers.has(handler.job.name)) throw new Error(`Job ${handler.job.name} has two handlers.`);
      this.handlers.set(handler.job.name, handler);
    }
  }

  /** Hears of a recurring job whose run was given up. The job itself comes back at its next time. */
  onMissedRun(listener: MissListener): void {
    this.missListeners.push(listener);
  }

  async start(services: readonly Service[]): Promise<void> {
    const hosted = [...this.handlers.values()].filter(({ job }) => services.includes(job.host));
    for (const handler of hosted) {
      if (handler.next) await this.add(this.db, handler.job, {}, { key: recurringKey(handler.job.name) });
    }
    await this.revive(hosted);
    // A job that a worker took, and died before claiming, hides its row from the others until BullMQ lets go of it.
    const { LEASE_MS } = this.settings.values;
    const patience = { lockDuration: LEASE_MS, stalledInterval: Math.ceil(LEASE_MS / 2) };
    for (const host of new Set(hosted.map(({ job }) => job.host))) {
      const queue = jobQueueName(host);
      const worker = new Worker<{ id: number }>(
        queue,
        ({ data: { id } }) =>
          this.bus.deliver(
            { id, queue },
            (delivery) => this.run(delivery),
            (work) => this.skipRun(work),
          ),
        {
          connection: this.redis.open(),
          concurrency: WORKER_CONCURRENCY,
          runRetryDelay: 1000,
          skipVersionCheck: true,
          ...patience,
        },
      );
      this.workers.push(worker.on('error', (error) => this.log.debug('job worker error', { queue, error })));
    }
  }

  /** Takes no more jobs. The bus waits for the running ones. */
  async stop(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close(true)));
  }

  private async run({ lease, signal }: Delivery): Promise<Outcome> {
    const { job, payload, missed } = Envelope.parse(lease.message);
    const handler = this.handlers.get(job);
    if (!handler) throw new Error(`No handler for job ${job}.`);
    const active = this.active.get(job) ?? 0;
    if (active >= (handler.concurrency ?? Infinity)) return postpone(BUSY_RETRY_MS);

    this.active.set(job, active + 1);
    try {
      if (!missed) await handler.run(handler.job.payload.parse(payload), { id: lease.id, signal });
    } catch (error) {
      // A recurring job is never set aside: after one retry it waits for its next time.
      if (!handler.next || lease.attempts === 0) throw error;
      await this.reportMiss(job, describeError(error));
    } finally {
      this.active.set(job, (this.active.get(job) ?? 1) - 1);
    }
    return nextRun(handler) ?? finish();
  }

  private async skipRun({ message, error }: SetAside): Promise<Outcome | undefined> {
    const handler = this.handlers.get(Envelope.safeParse(message).data?.job ?? '');
    if (!handler?.next) return undefined;
    await this.reportMiss(handler.job.name, error);
    return nextRun(handler);
  }

  /** Brings back the recurring jobs that an earlier release, or a replica without their handler, set aside. */
  private async revive(handlers: JobHandler[]): Promise<void> {
    const failed = await this.db.work.findMany({ where: { status: 'failed', key: { startsWith: recurringKey('') } } });
    for (const { id, key, error } of failed) {
      const handler = handlers.find(({ job }) => recurringKey(job.name) === key);
      if (!handler?.next) continue;
      await this.reportMiss(handler.job.name, error ?? 'It was set aside.');
      const dueAt = handler.next(new Date());
      await this.db.work.updateMany({
        where: { id, status: 'failed' },
        data: { status: 'ready', attempts: 0, stalls: 0, error: null, dueAt, leaseUntil: dueAt },
      });
    }
  }

  private async reportMiss(job: string, error: string): Promise<void> {
    this.log.error('recurring job failed', { job, error });
    for (const listener of this.missListeners) await listener(job, error);
  }
}

function nextRun(handler: JobHandler): Outcome | undefined {
  const at = handler.next?.(new Date());
  return at && { ...postpone(at.getTime() - Date.now()), message: { job: handler.job.name, payload: {} }, fresh: true };
}
