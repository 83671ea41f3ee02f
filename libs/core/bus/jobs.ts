import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Log, type Service } from '#config';
import { Db, type Tx } from '#db';
import { describeError } from '#errors';
import { Clock } from '#time';
import { Bus, type Placement, type SetAside } from './bus.js';
import type { Delivery } from './delivery.js';
import type { Job, JobHandler } from './job.js';
import { JobWorkers } from './job-workers.js';
import { defineQueue, finish, type Outcome, postpone } from './outcome.js';
import { jobQueueName, Publisher } from './publisher.js';

/** How many jobs without a limit of their own one service runs at once. */
const SHARED_CONCURRENCY = 100;

/** A restore sets `missed` on an overdue recurring job, to skip that run: the old fleet may have done it. */
const Envelope = z.object({ job: z.string(), payload: z.unknown(), missed: z.boolean().optional() });
const recurringKey = (job: string) => `every:${job}`;
const queueOf = (host: Service) => defineQueue(jobQueueName(host), Envelope);

type MissListener = (job: string, error: string) => Promise<void>;

/** Timed and long work: rows in Postgres, which BullMQ hands to the service that hosts them. */
@Injectable()
export class Jobs {
  private readonly handlers = new Map<string, JobHandler>();
  private readonly missListeners: MissListener[] = [];

  constructor(
    private readonly bus: Bus,
    private readonly db: Db,
    private readonly publisher: Publisher,
    private readonly workers: JobWorkers,
    private readonly log: Log,
    private readonly clock: Clock,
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

  /** Deletes the job and frees its key. If it is running, its signal aborts at the next lease renewal. */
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

  /** The listener is called when a recurring job's run has failed for good. The job runs again at its next time. */
  onMissedRun(listener: MissListener): void {
    this.missListeners.push(listener);
  }

  async start(services: readonly Service[]): Promise<void> {
    const hosted = [...this.handlers.values()].filter(({ job }) => services.includes(job.host));
    for (const handler of hosted) {
      if (handler.next) await this.add(this.db, handler.job, {}, { key: recurringKey(handler.job.name) });
    }
    await this.revive(hosted);
    for (const host of new Set(hosted.map(({ job }) => job.host))) {
      this.listen(
        jobQueueName(host),
        hosted.filter(({ job }) => job.host === host),
      );
    }
  }

  /** Takes no more jobs. The bus waits for the running ones. */
  async stop(): Promise<void> {
    await this.workers.close();
  }

  /**
   * Every job arrives on its host's queue, because only the host loads the handlers and knows their limits. A job with
   * a limit is passed on, unclaimed, to a queue for its kind, where it waits without holding up any other kind.
   */
  private listen(hostQueue: string, handlers: JobHandler[]): void {
    const deliver = (id: number) =>
      this.bus.deliver(
        { id, queue: hostQueue },
        (delivery) => this.run(delivery),
        (work) => this.skipRun(work),
      );

    const ownQueues = new Map<string, string>();
    for (const { job, concurrency } of handlers) {
      if (concurrency === undefined) continue;
      const queue = `${hostQueue}.${encodeURIComponent(job.name)}`;
      ownQueues.set(job.name, queue);
      this.workers.listen(queue, concurrency, deliver);
    }

    const route = async (id: number) => {
      const row = await this.db.work.findUnique({ where: { id }, select: { message: true, fence: true } });
      const queue = ownQueues.get(Envelope.safeParse(row?.message).data?.job ?? '');
      if (row && queue) this.publisher.publish([{ id, queue, fence: row.fence, urgent: false }]);
      else await deliver(id);
    };
    this.workers.listen(hostQueue, SHARED_CONCURRENCY, ownQueues.size > 0 ? route : deliver);
  }

  private async run({ lease, signal }: Delivery): Promise<Outcome> {
    const { job, payload, missed } = Envelope.parse(lease.message);
    const handler = this.handlers.get(job);
    if (!handler) throw new Error(`No handler for job ${job}.`);
    try {
      if (!missed) await handler.run(handler.job.payload.parse(payload), { id: lease.id, signal });
    } catch (error) {
      // A recurring job is never set aside: after one retry it waits for its next time.
      if (!handler.next || lease.attempts === 0) throw error;
      await this.reportMiss(job, describeError(error));
    }
    return this.nextRun(handler) ?? finish();
  }

  private async skipRun({ message, error }: SetAside): Promise<Outcome | undefined> {
    const handler = this.handlers.get(Envelope.safeParse(message).data?.job ?? '');
    if (!handler?.next) return undefined;
    await this.reportMiss(handler.job.name, error);
    return this.nextRun(handler);
  }

  private nextRun(handler: JobHandler): Outcome | undefined {
    const at = handler.next?.(this.clock.date());
    const message = { job: handler.job.name, payload: {} };
    return at && { ...postpone(at.getTime() - this.clock.now()), message, fresh: true };
  }

  /** Brings back the recurring jobs that an earlier release, or a replica without their handler, set aside. */
  private async revive(handlers: JobHandler[]): Promise<void> {
    const failed = await this.db.work.findMany({ where: { status: 'failed', key: { startsWith: recurringKey('') } } });
    for (const { id, key, error } of failed) {
      const handler = handlers.find(({ job }) => recurringKey(job.name) === key);
      if (!handler?.next) continue;
      await this.reportMiss(handler.job.name, error ?? 'It was set aside.');
      const dueAt = handler.next(this.clock.date());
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
