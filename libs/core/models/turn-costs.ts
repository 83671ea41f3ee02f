import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import { traceStep, Turns } from '#conversations';
import { Db, type Tx } from '#db';
import { toMicros, toUsd } from './prices.js';

/** Those of these turns for which a model has been called. */
export async function turnsWithModelCalls(tx: Tx, turnIds: string[]): Promise<Set<string>> {
  const calls = await tx.modelCall.groupBy({ by: ['turnId'], where: { turnId: { in: turnIds } } });
  return new Set(calls.flatMap(({ turnId }) => turnId ?? []));
}

/** Makes the costs in a turn's trace add up to what the ledger booked for the turn. */
@Injectable()
export class TurnCosts {
  constructor(
    private readonly db: Db,
    private readonly turns: Turns,
    bus: Bus,
  ) {
    bus.onSetAside(async ({ turnId, queue, error }) => {
      const step = { stage: queue, verdict: 'set aside', reason: error, costUsd: await this.untraced(turnId) };
      return [traceStep(turnId, step, { outcome: 'failed' })];
    });
  }

  /** The dollars that the trace does not show yet, because a stage kept no count or was cut short. */
  async untraced(turnId: string | null): Promise<number> {
    if (!turnId) return 0;
    const { _sum: booked } = await this.db.modelCall.aggregate({ where: { turnId }, _sum: { cost: true } });
    if (!booked.cost) return 0;
    return toUsd(Math.max(0, Number(booked.cost) - toMicros(await this.turns.tracedCost(turnId))));
  }
}
