import { Injectable } from '@nestjs/common';
import { type BotConfig, Settings } from '#config';
import { Db } from '#db';
import { Posts } from '#posts';
import { type Cap, resetTime } from './caps.js';
import { OverBudget } from './errors.js';
import { formatUsd, toUsd } from './prices.js';

const WARN_AT = 0.8;

/** Tells the owner when spending nears or reaches a cap. Each alert is sent once. Amounts are millionths of a dollar. */
@Injectable()
export class BudgetAlerts {
  private readonly alerted = new Set<string>();

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly posts: Posts,
  ) {}

  /** Called after each call, with the cap's new total and what another such call would need. */
  async reportSpend(limit: Cap, spent: number, nextCall: number): Promise<void> {
    const { scope, cap, title } = limit;
    if (!title || spent < cap * WARN_AT) return;
    // If another such call would not fit, the cap is as good as reached, and the warning is skipped.
    if (spent + nextCall > cap) await this.reportCap(limit);
    else if (!(await this.wasReached(limit)))
      await this.alertOnce(
        `near:${scope}:${cap}`,
        `${title} has passed 80%: ${formatUsd(toUsd(spent))} of ${formatUsd(toUsd(cap))}.`,
      );
  }

  /** Alerts the owner, and returns the error to show the asker. */
  async reportCap({ scope, cap, title, usedUpNotice, resets }: Cap): Promise<OverBudget> {
    const at = resets && resetTime(resets, this.settings.zone).setLocale('en-US');
    const when = at ? ` It resets at ${at.toFormat("HH:mm ZZZZ 'on' cccc, LLLL d")}.` : '';
    if (title)
      await this.alertOnce(`over:${scope}:${cap}`, `${title} has reached its cap of ${formatUsd(toUsd(cap))}.${when}`);
    return new OverBudget(usedUpNotice + when);
  }

  /** A share too small for a single call silences the bot while nothing is spent, so no other alert would fire. */
  reportTinyShare({ name }: BotConfig, day: string, share: number, least: number): Promise<void> {
    const figures = `a member's share is ${formatUsd(toUsd(share))}, and one call needs ${formatUsd(toUsd(least))}`;
    return this.alertOnce(
      `share:${day}:${name}`,
      `${name}'s daily budget is too small to answer: ${figures}. Raise DAILY_BUDGET_USD.`,
    );
  }

  /** Whether a call has found no room under the cap at its present size. */
  async wasReached({ scope, cap }: Cap): Promise<boolean> {
    const key = `over:${scope}:${cap}`;
    return this.alerted.has(key) || this.posts.hasAlerted(`budget:${key}`);
  }

  private async alertOnce(key: string, text: string): Promise<void> {
    if (this.alerted.has(key)) return;
    await this.posts.alert(this.db, `budget:${key}`, { text });
    this.alerted.add(key);
  }
}
