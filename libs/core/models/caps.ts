import { DateTime } from 'luxon';
import type { BotConfig, Settings } from '#config';
import type { BudgetDay } from '#db';
import { budgetScope } from './budget-scopes.js';
import { formatUsd, toMicros } from './prices.js';

const WORK_SHARE = 2 / 3;

/** Whose money a call spends, and on what. */
export interface Spender {
  bot: BotConfig;
  purpose: string;
  /** Identifies the call: the same on every retry, and unique otherwise. A retry gets the stored answer. */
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

/** A limit on one running total. */
export interface Cap {
  scope: string;
  /** In millionths of a dollar. */
  cap: number;
  /** Its name in the owner's alerts. A cap without a title raises no alert. */
  title?: string;
  /** What the asker is told when the cap is reached. */
  usedUpNotice: string;
  /** The setting that the owner can raise to make room. */
  setting?: string;
  /** The cap resets when this day ends, or when its month does. */
  resets?: { with: 'day' | 'month' } & BudgetDay;
}

export function resetTime({ with: period, day, endsAt }: NonNullable<Cap['resets']>, zone: string): DateTime {
  const dayEnd = DateTime.fromJSDate(endsAt, { zone });
  if (period === 'day') return dayEnd;
  return DateTime.max(dayEnd, DateTime.fromISO(day, { zone }).plus({ months: 1 }).startOf('month'));
}

/** The caps that apply to a call. The widest comes first, so that a member is told about that one. */
export function capsOn(spender: Spender, { day, endsAt }: BudgetDay, settings: Settings): Cap[] {
  const { bot, pool = 'chat', memberId, allowance } = spender;
  const monthly = toMicros(settings.values.MONTHLY_BUDGET_USD);
  const daily = toMicros(bot.dailyBudgetUsd);
  const caps: Cap[] = [
    {
      scope: budgetScope.month(day),
      cap: monthly,
      title: "The fleet's monthly budget (MONTHLY_BUDGET_USD)",
      usedUpNotice: "This month's budget is used up.",
      setting: 'MONTHLY_BUDGET_USD',
      resets: { with: 'month', day, endsAt },
    },
    pool === 'work'
      ? {
          scope: budgetScope.work(day),
          cap: Math.floor(monthly * WORK_SHARE),
          title: 'The share of the month for coding and research (two thirds of MONTHLY_BUDGET_USD)',
          usedUpNotice: "This month's budget for coding and research is used up.",
          setting: 'MONTHLY_BUDGET_USD, two thirds of which is for coding and research',
          resets: { with: 'month', day, endsAt },
        }
      : {
          scope: budgetScope.botDay(day, bot.name),
          cap: daily,
          title: `${bot.name}'s daily budget (DAILY_BUDGET_USD)`,
          usedUpNotice: 'My budget for today is used up.',
          resets: { with: 'day', day, endsAt },
        },
  ];
  if (memberId !== undefined) {
    const cap = Math.floor(daily * bot.triggers.limits.member_share);
    caps.push({
      scope: budgetScope.memberDay(day, bot.name, memberId),
      cap,
      usedUpNotice: "Your share of today's budget is used up.",
      resets: { with: 'day', day, endsAt },
    });
  }
  if (allowance) {
    const usedUpNotice = `Its budget of ${formatUsd(allowance.usd)} has no room for the next step.`;
    caps.push({
      scope: budgetScope.allowance(allowance.scope),
      cap: toMicros(allowance.usd),
      usedUpNotice,
      setting: allowance.setting,
    });
  }
  return caps;
}
