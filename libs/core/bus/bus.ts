import { Injectable } from '@nestjs/common';
import { Log, Settings } from '#config';
import { Db, isDatabaseOutage, type Tx } from '#db';
import { describeError, Outage } from '#errors';
import { Clock, pause } from '#time';
import { Delivery, LeaseLost } from './delivery.js';
import { finish, type Outcome, postpone, type Queue, type Write } from './outcome.js';
import { Publisher } from './publisher.js';
import { type Lease, type NewWork, type Pointer, WorkTable } from './work-table.js';

const MAX_ATTEMPTS = 4;
const MAX_STALLS = 10;
const FIRST_RETRY_MS = 500;
const SWEEP_MS = 500;
const SWEEP_LIMIT = 2000;
const LOCK_RETRY_MS = 500;
const STOP_GRACE_MS = 5000;

export type Placement = Omit<NewWork, 'queue' | 'message'>;

/** Work whose last attempt has failed. A listener's writes commit in the statement that sets it aside. */
export interface SetAside extends Lease {
  error: string;
}

type Handler = (delivery: Delivery) => Promise<Outcome>;

/** Called when the last attempt has failed. If it returns an outcome, the row gets that instead of being set aside. */
type OnLastFailure = (work: SetAside) => Promise<Outcome | undefined>;

/** Runs work rows under heartbeated leases, and recovers the ones whose lease ran out. */
@Injectable()
export class Bus {
  private readonly table: WorkTable;
  private readonly leaseMs: number;
  private readonly running = new Map<Delivery, Promise<unknown>>();
  private readonly setAsideListeners: ((work: SetAside) => Write[] | Promise<Write[]>)[] = [];
  private staleHandler?: (lease: Lease) => Promise<Outcome>;
  private readonly stopped = new AbortController();
  private draining = false;

  constructor(
    private readonly db: Db,
    private readonly log: Log,
    private readonly publisher: Publisher,
    private readonly clock: Clock,
    settings: Settings,
  ) {
    this.leaseMs = settings.values.LEASE_MS;
    this.table = new WorkTable(db, this.leaseMs);
  }

  /** Adds messages as part of `tx`, and publishes them when it commits. */
  async send<Message>(tx: Tx, queue: Queue<Message>, items: (Placement & { message: Message })[]): Promise<void> {
    const due = await this.table.insert(
      tx,
      items.map((item) => ({ ...item, queue: queue.name })),
    );
    this.db.afterCommit(tx, () => this.publisher.publish(due));
  }

  /** Gives a row that was set aside a new set of attempts. False if there is no such row. */
  async replay(tx: Tx, id: number): Promise<boolean> {
    const rows = await tx.work.updateManyAndReturn({
      where: { id, status: 'failed' },
      data: { status: 'ready', attempts: 0, stalls: 0, error: null, staleAt: null, leaseUntil: this.clock.date() },
    });
    this.db.afterCommit(tx, () => this.publisher.publish(rows.map((row) => ({ ...row, id }))));
    return rows.length > 0;
  }

  onSetAside(listener: (work: SetAside) => Write[] | Promise<Write[]>): void {
    this.setAsideListeners.push(listener);
  }

  /** Sets the handler for a message, at any stage, that is still waiting for a model at its `staleAt`. */
  onStale(handler: (lease: Lease) => Promise<Outcome>): void {
    this.staleHandler = handler;
  }

  /** Claims the row if it can run now, calls the handler, and commits the handler's outcome. Never throws. */
  async deliver(
    pointer: Pick<Pointer, 'id' | 'queue'>,
    handler: Handler,
    onLastFailure?: OnLastFailure,
  ): Promise<void> {
    try {
      const lease = await this.table.claim(pointer);
      if (lease) await this.hold(lease, (delivery) => this.settle(delivery, handler, onLastFailure));
    } catch (error) {
      this.log.warn('work left for the sweep', { ...pointer, error });
    }
  }

  /** Runs `task` on one replica at a time until `stop` aborts. Its signal also aborts when the lock is lost. */
  async exclusively(key: string, stop: AbortSignal, task: (signal: AbortSignal) => Promise<void>): Promise<void> {
    while (!stop.aborted) {
      try {
        const lease = await this.table.lock(key);
        if (lease) {
          await this.hold(lease, async (delivery) => {
            await task(AbortSignal.any([stop, delivery.signal])).finally(() => delivery.commit(finish()));
          });
        }
      } catch (error) {
        this.log.warn('locked task failed', { key, error });
      }
      await pause(LOCK_RETRY_MS, stop);
    }
  }

  start(): void {
    void this.keepLeases();
  }

  /** Lets running handlers finish for a while, then tells the rest to hand their rows back. */
  async stop(): Promise<void> {
    this.draining = true;
    const idle = () =>
      Promise.race([Promise.allSettled(this.running.values()), pause(STOP_GRACE_MS, this.stopped.signal)]);
    await idle();
    for (const delivery of this.running.keys()) delivery.abort();
    await idle();
    this.stopped.abort();
  }

  private async hold(lease: Lease, work: (delivery: Delivery) => Promise<void>): Promise<void> {
    const delivery = new Delivery(lease, this.table, this.db, () => this.wakeLane(lease));
    const done = work(delivery);
    this.running.set(delivery, done);
    await done.finally(() => this.running.delete(delivery));
  }

  private async settle(delivery: Delivery, handler: Handler, onLastFailure?: OnLastFailure): Promise<void> {
    const { lease } = delivery;
    let outcome: Outcome;
    try {
      if (lease.stalls >= MAX_STALLS) throw new Error('Every replica that took this work stopped while holding it.');
      outcome = this.draining ? postpone(0) : await handler(delivery);
      if (!(await delivery.commit(outcome))) return;
    } catch (error) {
      if (error instanceof LeaseLost) return;
      outcome = await this.afterError(delivery, error, onLastFailure);
      if (!(await delivery.commit(outcome))) return;
    }

    this.log.debug('work handled', { queue: lease.queue, turnId: lease.turnId, next: outcome.queue ?? outcome.status });
    if (outcome.status === 'ready') {
      this.publisher.publish([{ ...lease, queue: outcome.queue ?? lease.queue, delayMs: outcome.delayMs }]);
    }
    if (outcome.status !== 'ready' || outcome.lane) await this.wakeLane(lease);
  }

  private async wakeLane({ lane }: Lease): Promise<void> {
    if (lane) this.publisher.publish(await this.table.nextInLane(lane));
  }

  private async afterError(
    { lease, signal }: Delivery,
    cause: unknown,
    onLastFailure?: OnLastFailure,
  ): Promise<Outcome> {
    const error = describeError(cause);
    const fields = { queue: lease.queue, turnId: lease.turnId, error };
    if (signal.aborted) return postpone(0);
    const isStale = cause instanceof Outage && lease.aside && (lease.staleAt ?? Infinity) <= this.clock.now();
    if (isStale && this.staleHandler) return this.staleHandler(lease);
    if (cause instanceof Outage || isDatabaseOutage(cause)) {
      this.log.warn('work delayed by an outage', fields);
      return postpone(cause instanceof Outage ? cause.retryAfterMs : FIRST_RETRY_MS, error);
    }
    const attempts = lease.attempts + 1;
    if (attempts < MAX_ATTEMPTS) {
      this.log.warn('work failed, and will be tried again', fields);
      return { ...postpone(FIRST_RETRY_MS * 2 ** lease.attempts, error), attempts };
    }
    const instead = await onLastFailure?.({ ...lease, error });
    if (instead) return instead;
    this.log.error('work set aside', fields);
    const writes = await Promise.all(this.setAsideListeners.map(async (listener) => listener({ ...lease, error })));
    return { status: 'failed', error, attempts, writes: writes.flat() };
  }

  private async keepLeases(): Promise<void> {
    let renewedAt = 0;
    let sweepFrom = 0;
    while (!this.stopped.signal.aborted) {
      try {
        if (performance.now() - renewedAt >= this.leaseMs / 4 && this.running.size > 0) {
          const held = [...this.running.keys()].map((delivery) => ({ ...delivery.lease, delivery }));
          for (const { delivery } of await this.table.renew(held)) delivery.abort();
          renewedAt = performance.now();
        }
        const swept = await this.table.sweep(performance.now() >= sweepFrom ? SWEEP_LIMIT : 0);
        this.publisher.publish(swept.toSorted((a, b) => a.id - b.id));
      } catch (error) {
        // After an outage, wait half a lease before sweeping, so that healthy workers can renew first.
        sweepFrom = performance.now() + this.leaseMs / 2;
        this.log.warn('leases not renewed', { error });
      }
      await pause(Math.min(SWEEP_MS, this.leaseMs / 4), this.stopped.signal);
    }
  }
}
