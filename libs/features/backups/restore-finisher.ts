import { Injectable } from '@nestjs/common';
import { countPendingApprovals } from '#approvals';
import { Db, type Tx } from '#db';
import { Spending } from '#models';
import { Lifecycles } from '#skill';
import { HOUR_MS } from '#time';
import { HAS_REPLACED } from './replaced-database.js';

const REASON = 'The fleet was restored from a backup, and this may have been done since it was taken.';

export interface Doubts {
  /** Posts, approvals and jobs that wait for the owner, because they may have been done since. */
  heldBack: number;
  /** Cards that were open then, and may have been decided since. */
  undecided: number;
}

/** Runs the `afterRestore` hooks. Whichever process first opens a restored database does it, so a crash skips none. */
@Injectable()
export class RestoreFinisher {
  /** Set when this process has finished a restore. */
  doubts: Doubts = { heldBack: 0, undecided: 0 };

  constructor(
    private readonly db: Db,
    private readonly spending: Spending,
    private readonly lifecycles: Lifecycles,
  ) {}

  async finish(): Promise<void> {
    if ((await this.db.restore.count()) > 0) await this.db.transact((tx) => this.runHooks(tx), undefined, HOUR_MS);
  }

  private async runHooks(tx: Tx): Promise<void> {
    const [restore] = await tx.$queryRaw<{ knowsHistory: boolean }[]>`DELETE FROM "Restore" RETURNING "knowsHistory"`;
    if (!restore) return;
    const [{ exists: hasReplaced }] = await tx.$queryRawUnsafe<[{ exists: boolean }]>(HAS_REPLACED);
    const knowsHistory = restore.knowsHistory && hasReplaced;
    const heldBack = await this.lifecycles.afterRestore(tx, { hasReplaced, knowsHistory, reason: REASON });

    if (!knowsHistory) await this.spending.markUnknown(tx);
    await tx.$executeRaw`DROP SCHEMA IF EXISTS fleet_replaced CASCADE`;
    const undecided = knowsHistory ? 0 : await countPendingApprovals(tx);
    this.doubts = { heldBack, undecided };
  }
}
