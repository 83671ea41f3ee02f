import { Injectable } from '@nestjs/common';
import type { Insight, Tx } from '#db';
import { type UnsentReply, Withdrawals } from '#skill';
import { isUsedIn } from './scope.js';
import { countShared, termsOf } from './terms.js';

/** Withdraws the unsent replies that may be based on insights which are being retired, reworded or forgotten. */
@Injectable()
export class OutdatedReplies {
  constructor(private readonly withdrawals: Withdrawals) {}

  /** Pass the insights as they were before the change. */
  async withdraw(tx: Tx, insights: Insight[]): Promise<void> {
    const inUse = insights.filter(({ status }) => status === 'active');
    if (inUse.length === 0) return;
    await this.withdrawals.withdraw(tx, (reply) => inUse.some((insight) => mayBeBasedOn(insight, reply)));
  }
}

/**
 * Every prompt in the insight's scope holds it, so a reply counts as using it unless its finished text shows otherwise.
 */
function mayBeBasedOn(insight: Insight, reply: UnsentReply): boolean {
  if (!reply.isPersonas || !isUsedIn(insight, reply)) return false;
  return reply.text === undefined || countShared(termsOf(insight.text), termsOf(`${reply.question} ${reply.text}`)) > 0;
}
