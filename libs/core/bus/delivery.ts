import type { Db } from '#db';
import type { Outcome, Write } from './outcome.js';
import type { Lease, WorkTable } from './work-table.js';

/** Another replica has the row now. */
export class LeaseLost extends Error {}

/** A leased row, as its handler sees it. */
export class Delivery {
  private readonly controller = new AbortController();

  constructor(
    readonly lease: Lease,
    private readonly table: WorkTable,
    private readonly db: Db,
    private readonly wakeLane: () => Promise<void>,
  ) {}

  /** Aborts when the lease is lost or the process is stopping. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  abort(): void {
    this.controller.abort();
  }

  /** Lets later rows of the lane pass this one, until it moves on to its next stage. */
  async stepAside(): Promise<void> {
    if (this.lease.aside) return;
    await this.table.stepAside(this.lease);
    this.lease.aside = true;
    await this.wakeLane();
  }

  /** Stores progress and keeps the lease. After a crash, the next handler gets this message. */
  async checkpoint(message: unknown, ...writes: Write[]): Promise<void> {
    if (!(await this.commit({ status: 'leased', message, writes }))) throw new LeaseLost();
  }

  commit(outcome: Outcome): Promise<boolean> {
    return this.db.persist(() => this.table.commit({ lease: this.lease, outcome }), this.signal);
  }
}
