import { Injectable } from '@nestjs/common';
import { Settings } from '#config';
import { batched, Db, newId, Prisma } from '#db';
import { Outage } from '#errors';
import { Clock, pause } from '#time';
import { BudgetAlerts } from './budget-alerts.js';
import { BudgetDays } from './budget-days.js';
import { MEMBER_SCOPE_PREFIX } from './budget-scopes.js';
import { type Cap, capsOn, type Spender } from './caps.js';
import { OverBudget } from './errors.js';
import { formatUsd, toUsd } from './prices.js';
import { guardAgainstUnknownSpend } from './unknown-spend.js';

const WAIT_STEP_MS = 200;
const LONGEST_WAIT_MS = 20_000;

interface Reservation extends Spender {
  model: string;
  /** The most that the call can cost, in millionths of a dollar. */
  hold: number;
  /** For a call that can be shortened to fit under a cap: the smallest hold with which it is still useful. */
  least?: number;
  /** What is booked if no usage is ever reported. By default, the whole hold. `Hold.revise` changes it later. */
  estimate?: number;
  /** A hold that is still open after this long is taken to belong to a crashed call. */
  lifeMs: number;
}

interface Settlement {
  /** In millionths of a dollar. Without it, the estimate is booked. */
  cost?: number;
  usage?: object;
  /** Stored, and returned to a later call with the same key at no cost. */
  response?: unknown;
}

export interface Hold {
  /** In millionths of a dollar. Near a cap, it can be as little as the reservation's `least`. */
  amount: number;
  settle(settlement: Settlement): Promise<void>;
  /** For a hold that covers many calls: changes what is booked if it is never settled. */
  revise(estimate: number): Promise<void>;
}

function shortfall(setting: string, needed: number, room: number): OverBudget {
  const [hold, left] = [needed, Math.max(room, 0)].map((micros) => formatUsd(toUsd(micros)));
  return new OverBudget(
    `Its next step may cost up to ${hold}, and its budget has ${left} left. The owner can raise ${setting}.`,
  );
}

/** Money is reserved before each model call and settled after it, so calls that overlap cannot exceed a cap. */
@Injectable()
export class Ledger {
  private readonly requireKnownSpend = guardAgainstUnknownSpend();

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly alerts: BudgetAlerts,
    private readonly days: BudgetDays,
    private readonly clock: Clock,
  ) {}

  /** Holds the money, or returns the response that was already paid for under this key. */
  async reserve(reservation: Reservation): Promise<Hold | { stored: unknown }> {
    const { bot, key, purpose, model, turnId, lifeMs, signal } = reservation;
    let { hold } = reservation;
    const { least = hold } = reservation;
    const id = newId();
    await this.requireKnownSpend(this.db);
    for (let waited = 0; waited < LONGEST_WAIT_MS && !signal?.aborted; waited += WAIT_STEP_MS) {
      const budgetDay = await this.days.begin();
      const { day } = budgetDay;
      const caps = capsOn(reservation, budgetDay, this.settings);
      const limits = caps.map(({ scope, cap }) => ({ scope, cap }));
      const estimate = reservation.estimate ?? hold;
      const call = { id, key, bot: bot.name, purpose, model, turnId, day, hold, estimate, lifeMs, caps: limits };
      const { answer, detail } = await this.reserveCall(call);
      if (answer === 'stored') return { stored: detail };
      if (answer === 'held') {
        const settle = (settlement: Settlement) => this.settle(id, settlement, caps, least);
        return { amount: hold, settle, revise: (to) => this.revise(id, to) };
      }
      if (answer === 'over') hold = await this.shrink({ ...reservation, least }, caps, day);
      else await pause(WAIT_STEP_MS, signal);
    }
    throw new Outage('Calls in flight hold the rest of the budget.');
  }

  /** Books the holds of crashed calls at their estimates: those that have expired, or those with this key. */
  async bookOrphans(key?: string): Promise<void> {
    const where = { status: 'held', ...(key ? { key } : { expiresAt: { lt: this.clock.date() } }) } as const;
    const orphans = await this.db.modelCall.findMany({ where, select: { id: true } });
    await Promise.all(orphans.map((orphan) => this.settleCall(orphan)));
  }

  /** Erases the stored responses of calls that are too old to be repeated. */
  async eraseResponsesBefore(cutoff: Date): Promise<void> {
    await this.db.modelCall.updateMany({
      where: { createdAt: { lt: cutoff }, response: { not: Prisma.DbNull } },
      data: { response: Prisma.DbNull },
    });
  }

  private readonly reserveCall = batched((calls: object[]) =>
    this.db.batch<{ answer: 'stored' | 'held' | 'wait' | 'over'; detail: unknown }>(
      'SELECT * FROM reserve_calls($1::jsonb)',
      calls,
    ),
  );

  private readonly settleCall = batched((calls: (Settlement & { id: string })[]) =>
    this.db.batch<{ totals: Record<string, number> }>('SELECT * FROM settle_calls($1::jsonb)', calls),
  );

  /**
   * Returns a smaller hold that fits under every cap, or refuses. The hold must cover the day's most expensive call of
   * this kind, because an answer that is cut off halfway wastes its cost.
   */
  private async shrink(reservation: Reservation & { least: number }, caps: Cap[], day: string): Promise<number> {
    const { bot, purpose, model, least } = reservation;
    let { hold } = reservation;
    for (const limit of caps) {
      const { scope, cap } = limit;
      const room = cap - Number((await this.db.budget.findUnique({ where: { scope } }))?.spent ?? 0);
      if (room >= reservation.hold) continue;
      hold = Math.min(hold, room);
      // A research step shrinks by searching less, which cuts no answer off, so earlier calls' costs do not matter.
      if (reservation.allowance && limit.setting) {
        if (room < least) throw shortfall(limit.setting, least, room);
        continue;
      }
      const where = { day, bot: bot.name, purpose, model, status: 'settled', scopes: { has: scope } } as const;
      const { _max: highest } = await this.db.modelCall.aggregate({ where, _max: { cost: true } });
      if (room < Math.max(least, Number(highest.cost))) {
        if (scope.startsWith(MEMBER_SCOPE_PREFIX) && least > cap)
          await this.alerts.reportTinyShare(bot, day, cap, least);
        throw await this.alerts.reportCap(limit);
      }
    }
    return hold;
  }

  private async settle(id: string, settlement: Settlement, caps: Cap[], least: number): Promise<void> {
    const { totals } = await this.db.persist(() => this.settleCall({ ...settlement, id }));
    const nextCall = Math.max(least, settlement.cost ?? 0);
    for (const limit of caps) await this.alerts.reportSpend(limit, totals[limit.scope] ?? 0, nextCall);
  }

  private async revise(id: string, estimate: number): Promise<void> {
    await this.db.persist(() => this.db.modelCall.update({ where: { id }, data: { estimate } }));
  }
}
