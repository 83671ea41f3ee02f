import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { Bots, markSpendKnown, markSpendUnknown } from '#bots';
import { type BotConfig, Settings } from '#config';
import { Db, type Spend, type Tx } from '#db';
import { Clock } from '#time';
import { BudgetAlerts } from './budget-alerts.js';
import { BudgetDays } from './budget-days.js';
import { budgetScope, monthOf } from './budget-scopes.js';
import { capsOn } from './caps.js';
import { toMicros, toUsd } from './prices.js';
import type { Stated, Statement } from './unknown-spend.js';

/** The line of the spend report for money that the ledger did not see being spent. */
const STATED = { bot: 'fleet', purpose: 'stated by the owner', model: 'unknown' };

/** More than any chat call needs, in millionths of a dollar. */
const ROOM_FOR_CHAT = 100_000;

export type SpendLine = Omit<Spend, 'cost'> & { usd: number };

type Label = 'bot' | 'purpose';

/** What the fleet has spent, in dollars. */
@Injectable()
export class Spending {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly days: BudgetDays,
    private readonly bots: Bots,
    private readonly alerts: BudgetAlerts,
    private readonly clock: Clock,
  ) {}

  async month(tx: Tx = this.db): Promise<{ spentUsd: number; heldUsd: number; capUsd: number }> {
    const { day } = await this.days.today(tx);
    const totals = await tx.budget.findUnique({ where: { scope: budgetScope.month(day) } });
    const capUsd = this.settings.values.MONTHLY_BUDGET_USD;
    return { spentUsd: toUsd(totals?.spent ?? 0), heldUsd: toUsd(totals?.held ?? 0), capUsd };
  }

  /** What counts against the bot's daily cap, which leaves out coding and research. */
  async chatToday(bot: string): Promise<number> {
    const { day } = await this.days.today();
    const totals = await this.db.budget.findUnique({ where: { scope: budgetScope.botDay(day, bot) } });
    return toUsd(totals?.spent ?? 0);
  }

  /** By bot, the widest cap that leaves no room for its chat. A cap is reached once the next call would not fit. */
  async capsReached(bots: BotConfig[]): Promise<Map<BotConfig, 'day' | 'month' | undefined>> {
    const today = await this.days.today();
    const capsOf = (bot: BotConfig) => capsOn({ bot, purpose: 'reply', key: '' }, today, this.settings);
    const scopes = bots.flatMap(capsOf).map(({ scope }) => scope);
    const totals = await this.db.budget.findMany({ where: { scope: { in: scopes } } });

    const widestReached = async (bot: BotConfig) => {
      for (const limit of capsOf(bot)) {
        const room = limit.cap - Number(totals.find(({ scope }) => scope === limit.scope)?.spent ?? 0);
        // A coding run can find the month too small while there is still room for replies.
        if (limit.resets?.with === 'month' && room > ROOM_FOR_CHAT) continue;
        if (room <= 0 || (await this.alerts.wasReached(limit))) return limit.resets?.with;
      }
      return undefined;
    };
    return new Map(await Promise.all(bots.map(async (bot) => [bot, await widestReached(bot)] as const)));
  }

  /** Reads what these allowances have cost so far, and returns a function that looks one up. */
  async ofAllowances(names: string[]): Promise<(name: string) => number> {
    const totals = await this.db.budget.findMany({ where: { scope: { in: names.map(budgetScope.allowance) } } });
    return (name) => toUsd(totals.find(({ scope }) => scope === budgetScope.allowance(name))?.spent ?? 0);
  }

  /** The period's total for each bot, each purpose, or each pair of them. */
  async totalsBy<By extends Label>(
    period: 'today' | 'month',
    ...labels: By[]
  ): Promise<(Record<By, string> & { usd: number })[]> {
    const { day } = await this.days.today();
    const where = { day: period === 'today' ? day : { startsWith: monthOf(day) } };
    const sums = await this.db.spend.groupBy({ by: labels as Label[], where, _sum: { cost: true } });
    return sums.map(({ _sum, ...group }) => ({ ...(group as Record<By, string>), usd: toUsd(_sum.cost ?? 0) }));
  }

  /** One line for each day, bot, purpose and model, newest day first. */
  async lastDays(days: number, tx: Tx = this.db): Promise<{ today: string; lines: SpendLine[] }> {
    const { day: today } = await this.days.today(tx);
    const since = DateTime.fromISO(today).minus({ days }).toISODate() ?? '';
    const rows = await tx.spend.findMany({ where: { day: { gt: since } }, orderBy: [{ day: 'desc' }, { bot: 'asc' }] });
    return { today, lines: rows.map(({ cost, ...line }) => ({ ...line, usd: toUsd(cost) })) };
  }

  /** After a restore that lost the spend. No model is called this month until the owner states it. */
  async markUnknown(tx: Tx): Promise<void> {
    const { day } = await this.days.today(tx);
    await markSpendUnknown(
      tx,
      DateTime.fromMillis(this.clock.now(), { zone: this.settings.zone }).endOf('month').toJSDate(),
    );
    await tx.budget.createMany({ data: { scope: budgetScope.unseen(day) }, skipDuplicates: true });
  }

  /**
   * Sets the month's total to the owner's figure, though never below what the ledger itself has booked.
   * A later figure replaces an earlier one. The difference may all have gone to coding and research, so it counts
   * against their share too.
   */
  stateMonth({ usd, todayUsd }: Statement, within?: Tx): Promise<Stated> {
    return this.db.transact(async (tx) => {
      const { day } = await this.days.today(tx);
      const scopes = [budgetScope.month(day), budgetScope.work(day)];
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(72707371)`;
      await tx.budget.createMany({ data: scopes.map((scope) => ({ scope })), skipDuplicates: true });
      const { spent } = await tx.budget.findUniqueOrThrow({ where: { scope: budgetScope.month(day) } });
      const line = { ...STATED, day: `${monthOf(day)}-01` };
      const earlier = Number((await tx.spend.findFirst({ where: line }))?.cost ?? 0);
      const cost = Math.max(0, toMicros(usd) - (Number(spent) - earlier));

      await tx.budget.updateMany({ where: { scope: { in: scopes } }, data: { spent: { increment: cost - earlier } } });
      await tx.spend.deleteMany({ where: line });
      if (cost > 0) await tx.spend.create({ data: { ...line, calls: 0, cost } });
      await markSpendKnown(tx);
      const unseenToday = await this.bookOnDay(tx, day, cost, todayUsd);
      return { spentUsd: toUsd(Number(spent) + cost - earlier), unseenTodayUsd: toUsd(unseenToday) };
    }, within);
  }

  /** Unless the owner says otherwise, any one bot may have spent all of the difference on the day of the restore. */
  private async bookOnDay(tx: Tx, day: string, difference: number, todayUsd: number | undefined): Promise<number> {
    const earlier = await tx.budget.findUnique({ where: { scope: budgetScope.unseen(day) } });
    if (!earlier) return 0;
    const where = { day, purpose: { not: STATED.purpose } };
    const { _sum: seen } = await tx.spend.aggregate({ where, _sum: { cost: true } });
    const most = todayUsd === undefined ? Infinity : Math.max(0, toMicros(todayUsd) - Number(seen.cost));
    const unseen = Math.min(difference, most);

    const scopes = [earlier.scope, ...this.bots.all.map(({ name }) => budgetScope.botDay(day, name))];
    const increment = unseen - Number(earlier.spent);
    await tx.budget.createMany({ data: scopes.map((scope) => ({ scope })), skipDuplicates: true });
    await tx.budget.updateMany({ where: { scope: { in: scopes } }, data: { spent: { increment } } });
    return unseen;
  }
}
