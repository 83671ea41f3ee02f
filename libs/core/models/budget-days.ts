import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { Settings } from '#config';
import { type BudgetDay, Db, type Tx } from '#db';
import { Clock } from '#time';

/**
 * The day that caps and quotas count in. A day's end is stored when it is first used, so a change of FLEET_TIMEZONE
 * takes effect when the running day is over, and never starts a new day or month early.
 */
@Injectable()
export class BudgetDays {
  private known: BudgetDay | undefined;

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** For spending: begins the day if need be. Inside a transaction, pass it. */
  async begin(tx?: Tx): Promise<BudgetDay> {
    if (this.known && this.known.endsAt.getTime() > this.clock.now()) return this.known;
    const today = await this.today(tx);
    await (tx ?? this.db).budgetDay.upsert({ where: { day: today.day }, create: today, update: today });
    // A transaction may yet be rolled back.
    if (!tx) this.known = today;
    return today;
  }

  /** For showing: begins nothing. */
  async today(tx: Tx = this.db): Promise<BudgetDay> {
    const now = DateTime.fromMillis(this.clock.now(), { zone: this.settings.zone });
    const running = await tx.budgetDay.findFirst({ where: { endsAt: { gt: now.toJSDate() } } });
    if (running) return running;
    const day = (await this.dayOfEarlierCalls(tx, now)) ?? now.toISODate() ?? '';
    return { day, endsAt: now.plus({ days: 1 }).startOf('day').toJSDate() };
  }

  /** Before the first day is stored, only today's calls can show that they were counted in another zone. */
  private async dayOfEarlierCalls(tx: Tx, now: DateTime): Promise<string | undefined> {
    if (await tx.budgetDay.findFirst()) return undefined;
    const where = { createdAt: { gte: now.startOf('day').toJSDate() } };
    return (await tx.modelCall.findFirst({ where, orderBy: { id: 'desc' }, select: { day: true } }))?.day;
  }
}
