import { Injectable } from '@nestjs/common';
import { ApprovalsLifecycle } from '#approvals';
import { BOTS_LIFECYCLE } from '#bots';
import { WORK_LIFECYCLE } from '#bus';
import { TURNS_LIFECYCLE } from '#conversations';
import type { ErasedTurns, Forgotten, Lifecycle, Member, Restoration, Tx } from '#db';
import { LEDGER_LIFECYCLE } from '#models';
import { POSTS_LIFECYCLE } from '#posts';
import { RECEIPTS_LIFECYCLE } from './receipts.js';
import { Skills } from './skills.js';

/** Runs a hook of the core and of every skill. */
@Injectable()
export class Lifecycles {
  /** In this order, because a hook may read rows that a later one deletes. */
  private readonly core: Lifecycle[];

  constructor(
    private readonly skills: Skills,
    approvals: ApprovalsLifecycle,
  ) {
    this.core = [
      WORK_LIFECYCLE,
      approvals,
      RECEIPTS_LIFECYCLE,
      LEDGER_LIFECYCLE,
      BOTS_LIFECYCLE,
      POSTS_LIFECYCLE,
      TURNS_LIFECYCLE,
    ];
  }

  private get skillsFirst(): Lifecycle[] {
    return [...this.skills.lifecycles, ...this.core];
  }

  get selfFilled(): Record<string, string> {
    return Object.fromEntries(this.skillsFirst.flatMap((owner) => Object.entries(owner.selfFilled ?? {})));
  }

  async forget(tx: Tx, member: Member): Promise<Forgotten[]> {
    const reports: Forgotten[] = [];
    for (const owner of this.skillsFirst) reports.push((await owner.forget?.(tx, member)) ?? {});
    return reports;
  }

  async eraseTurns(tx: Tx, turns: ErasedTurns): Promise<void> {
    if (turns.ids.length === 0) return;
    for (const owner of this.skillsFirst) await owner.eraseTurns?.(tx, turns);
  }

  async expire(tx: Tx, cutoff: Date): Promise<void> {
    for (const owner of this.skillsFirst) await owner.expire?.(tx, cutoff);
  }

  /** The core goes first, so that the work which a skill adds here is not held back. */
  async afterRestore(tx: Tx, restoration: Restoration): Promise<number> {
    let heldBack = 0;
    for (const owner of [...this.core, ...this.skills.lifecycles])
      heldBack += (await owner.afterRestore?.(tx, restoration)) ?? 0;
    return heldBack;
  }
}
