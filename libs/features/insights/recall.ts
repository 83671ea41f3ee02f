import { Injectable } from '@nestjs/common';
import type { Insight, Tx } from '#db';
import { type UnsentReply, Withdrawals } from '#skill';
import { isUsedIn } from './scope.js';
import { countShared, termsOf } from './terms.js';

/** Stops the unsent replies that may rest on insights which are being retired, reworded or forgotten. */
@Injectable()
export class Recall {
  constructor(private readonly withdrawals: Withdrawals) {}

  /** Takes the insights as they stood before the change. */
  async repliesFrom(tx: Tx, insights: Insight[]): Promise<void> {
    const inUse = insights.filter(({ status }) => status === 'active');
    if (inUse.length === 0) return;
    await this.withdrawals.withdraw(tx, (reply) => inUse.some((insight) => mayRestOn(insight, reply)));
  }
}

/** Every prompt in scope holds the insight, so only the words of a finished answer can show that it went unused. */
function mayRestOn(insight: Insight, reply: UnsentReply): boolean {
  if (!reply.isPersonas || !isUsedIn(insight, reply)) return false;
  return reply.text === undefined || countShared(termsOf(insight.text), termsOf(`${reply.question} ${reply.text}`)) > 0;
}
