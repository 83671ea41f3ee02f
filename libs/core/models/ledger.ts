import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { type BotConfig, Settings } from '#config';
import { batched, type BudgetDay, Db, newId, Prisma } from '#db';
import { Outage } from '#errors';
import { Posts } from '#posts';
import { pause } from '#time';
import { BudgetDays } from './budget-days.js';
import { budgetScope, MEMBER_SCOPE_PREFIX } from './budget-scopes.js';
import { OverBudget } from './errors.js';
import { formatUsd, toMicros, toUsd } from './prices.js';
import { guardAgainstUnknownSpend } from './unknown-spend.js';

const WORK_SHARE = 2 / 3;
const WARN_AT = 0.8;
const WAIT_STEP_MS = 200;
const LONGEST_WAIT_MS = 20_000;

/** Whose money a call spends, and on what. */
export interface Spender {
  bot: BotConfig;
  purpose: string;
  /** The same on every attempt at this call, and never the same for another. */
  key: string;
  turnId?: string;
  /** `chat` counts against the bot's day. `work` does not, and gets two thirds of the month at most. */
  pool?: 'chat' | 'work';
  /** The member whose share of the day pays for it. The owner has no such share. */
  memberId?: string;
  /** A further cap that several calls share, such as one research run's. */
  allowance?: { scope: string; usd: number; setting?: string };
  signal?: AbortSignal;
}

interface Reservation extends Spender {
  model: string;
  /** The most that the call can cost, in millionths of a dollar. */
  hold: number;
  /** The smallest hold that is still of use, for a call that can be shortened to fit under a cap. */
  least?: number;
  /** What is booked if its usage never comes back: the whole hold, unless the holder keeps this up with `revise`. */
  estimate?: number;
  /** After this long, the hold counts as orphaned. */
  lifeMs: number;
}

interface Settlement {
  /** In millionths of a dollar. Without it, the estimate is booked. */
  cost?: number;
  usage?: object;
  /** What a later call with the same key gets for nothing. */
  response?: unknown;
}

export interface Hold {
  /** In millionths of a dollar. Near a cap, it can be as little as the reservation's `least`. */
  amount: number;
  settle(settlement: Settlement): Promise<void>;
  /** For a hold that covers many calls: changes what is booked if it is never settled. */
  revise(estimate: number): Promise<void>;
}

interface Cap {
  scope: string;
  cap: number;
  /** For the owner's alerts. A cap without one raises none. */
  title?: string;
  /** What has run out, for the person who asked. */
  spentOut: string;
  /** What the owner raises to make room. */
  setting?: string;
  /** The cap resets when this day ends, or when its month does. */
  resets?: { with: 'day' | 'month' } & BudgetDay;
}

function resetTime({ with: period, day, endsAt }: NonNullable<Cap['resets']>, zone: string): DateTime {
  const dayEnd = DateTime.fromJSDate(endsAt, { zone });
  if (period === 'day') return dayEnd;
  return DateTime.max(dayEnd, DateTime.fromISO(day, { zone }).plus({ months: 1 }).startOf('month'));
}

function shortfall(setting: string, needed: number, room: number): OverBudget {
  const [hold, left] = [needed, Math.max(room, 0)].map((micros) => formatUsd(toUsd(micros)));
  return new OverBudget(
    `Its next step may cost up to ${hold}, and its budget has ${left} left. The owner can raise ${setting}.`,
  );
}

/** Money is reserved before each model call and settled after it, so no cap is passed by calls that overlap. */
@Injectable()
export class Ledger {
  private readonly alerted = new Set<string>();
  private readonly requireKnownSpend = guardAgainstUnknownSpend();

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly posts: Posts,
    private readonly days: BudgetDays,
  ) {}

  /** Holds the money, or answers with the response that was already paid for under this key. */
  async reserve(reservation: Reservation): Promise<Hold | { stored: unknown }> {
    const { bot, key, purpose, model, turnId, lifeMs, signal } = reservation;
    let { hold } = reservation;
    const { least = hold } = reservation;
    const id = newId();
    await this.requireKnownSpend(this.db);
    for (let waited = 0; waited < LONGEST_WAIT_MS && !signal?.aborted; waited += WAIT_STEP_MS) {
      const budgetDay = await this.days.begin();
      const { day } = budgetDay;
      const caps = this.capsOn(reservation, budgetDay);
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
    const where = { status: 'held', ...(key ? { key } : { expiresAt: { lt: new Date() } }) } as const;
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
   * All that the caps have left, or a refusal. It must also cover the dearest such call of the day, since an answer
   * that is cut off halfway is money wasted.
   */
  private async shrink(reservation: Reservation & { least: number }, caps: Cap[], day: string): Promise<number> {
    const { bot, purpose, model, least } = reservation;
    let { hold } = reservation;
    for (const limit of caps) {
      const { scope, cap } = limit;
      const room = cap - Number((await this.db.budget.findUnique({ where: { scope } }))?.spent ?? 0);
      if (room >= reservation.hold) continue;
      hold = Math.min(hold, room);
      // A research step shrinks by searching less, which cuts no answer off, so the dearest call does not matter.
      if (reservation.allowance && limit.setting) {
        if (room < least) throw shortfall(limit.setting, least, room);
        continue;
      }
      const where = { day, bot: bot.name, purpose, model, status: 'settled', scopes: { has: scope } } as const;
      const { _max: dearest } = await this.db.modelCall.aggregate({ where, _max: { cost: true } });
      if (room < Math.max(least, Number(dearest.cost))) {
        if (scope.startsWith(MEMBER_SCOPE_PREFIX) && least > cap) await this.reportTinyShare(bot, day, cap, least);
        throw await this.reportCap(limit);
      }
    }
    return hold;
  }

  private async settle(id: string, settlement: Settlement, caps: Cap[], least: number): Promise<void> {
    const { totals } = await this.db.persist(() => this.settleCall({ ...settlement, id }));
    for (const limit of caps) {
      const { scope, cap, title } = limit;
      const spent = totals[scope] ?? 0;
      if (!title || spent < cap * WARN_AT) continue;
      // With no room for another such call, the warning and the cap are one piece of news.
      if (spent + Math.max(least, settlement.cost ?? 0) > cap) await this.reportCap(limit);
      else if (!(await this.wasAlerted(`over:${scope}:${cap}`)))
        await this.alertOnce(
          `near:${scope}:${cap}`,
          `${title} has passed 80%: ${formatUsd(toUsd(spent))} of ${formatUsd(toUsd(cap))}.`,
        );
    }
  }

  private async revise(id: string, estimate: number): Promise<void> {
    await this.db.persist(() => this.db.modelCall.update({ where: { id }, data: { estimate } }));
  }

  /** Tells the owner, and answers with what to tell the asker. */
  private async reportCap({ scope, cap, title, spentOut, resets }: Cap): Promise<OverBudget> {
    const at = resets && resetTime(resets, this.settings.zone).setLocale('en-US');
    const when = at ? ` It resets at ${at.toFormat("HH:mm ZZZZ 'on' cccc, LLLL d")}.` : '';
    if (title)
      await this.alertOnce(`over:${scope}:${cap}`, `${title} has reached its cap of ${formatUsd(toUsd(cap))}.${when}`);
    return new OverBudget(spentOut + when);
  }

  /** Otherwise a small budget would silence the bot for every member, with nothing spent and nobody told. */
  private reportTinyShare({ name }: BotConfig, day: string, share: number, least: number): Promise<void> {
    const figures = `a member's share is ${formatUsd(toUsd(share))}, and one call needs ${formatUsd(toUsd(least))}`;
    return this.alertOnce(
      `share:${day}:${name}`,
      `${name}'s daily budget is too small to answer: ${figures}. Raise DAILY_BUDGET_USD.`,
    );
  }

  private async wasAlerted(key: string): Promise<boolean> {
    return this.alerted.has(key) || this.posts.hasAlerted(`budget:${key}`);
  }

  private async alertOnce(key: string, text: string): Promise<void> {
    if (this.alerted.has(key)) return;
    await this.posts.alert(this.db, `budget:${key}`, { text });
    this.alerted.add(key);
  }

  /** Widest first: that is the one a member should hear about. */
  private capsOn({ bot, pool = 'chat', memberId, allowance }: Spender, { day, endsAt }: BudgetDay): Cap[] {
    const monthly = toMicros(this.settings.values.MONTHLY_BUDGET_USD);
    const daily = toMicros(bot.dailyBudgetUsd);
    const caps: Cap[] = [
      {
        scope: budgetScope.month(day),
        cap: monthly,
        title: "The fleet's monthly budget (MONTHLY_BUDGET_USD)",
        spentOut: "This month's budget is used up.",
        setting: 'MONTHLY_BUDGET_USD',
        resets: { with: 'month', day, endsAt },
      },
      pool === 'work'
        ? {
            scope: budgetScope.work(day),
            cap: Math.floor(monthly * WORK_SHARE),
            title: 'The share of the month for coding and research (two thirds of MONTHLY_BUDGET_USD)',
            spentOut: "This month's budget for coding and research is used up.",
            setting: 'MONTHLY_BUDGET_USD, two thirds of which is for coding and research',
            resets: { with: 'month', day, endsAt },
          }
        : {
            scope: budgetScope.botDay(day, bot.name),
            cap: daily,
            title: `${bot.name}'s daily budget (DAILY_BUDGET_USD)`,
            spentOut: 'My budget for today is used up.',
            resets: { with: 'day', day, endsAt },
          },
    ];
    if (memberId !== undefined) {
      const cap = Math.floor(daily * bot.triggers.limits.member_share);
      caps.push({
        scope: budgetScope.memberDay(day, bot.name, memberId),
        cap,
        spentOut: "Your share of today's budget is used up.",
        resets: { with: 'day', day, endsAt },
      });
    }
    if (allowance) {
      const spentOut = `Its budget of ${formatUsd(allowance.usd)} has no room for the next step.`;
      caps.push({
        scope: budgetScope.allowance(allowance.scope),
        cap: toMicros(allowance.usd),
        spentOut,
        setting: allowance.setting,
      });
    }
    return caps;
  }
}
