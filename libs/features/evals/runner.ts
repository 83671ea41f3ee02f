import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Bots } from '#bots';
import type { BotConfig } from '#config';
import { newId } from '#db';
import { Outage, Refusal } from '#errors';
import { MalformedVerdict, Models, Providers, Spending } from '#models';
import { pause } from '#time';
import type { Case, NamedCase } from './case.js';
import { SHIPPED_CASES } from './cases/index.js';
import { type Check, Checks, type Result } from './checks.js';
import { OwnCases } from './own-cases.js';
import { type Outcome, type Report, summarise } from './report.js';

const CONCURRENCY = 4;
const TRIES = 4;

export interface Selection {
  /** Whose models and thresholds the shipped cases use. */
  bot?: string;
  /** One kind of case, or the owner's own. */
  only?: Case['kind'] | 'own';
}

export interface Plan {
  bot: BotConfig;
  checks: (NamedCase & Check & { payer: BotConfig })[];
  /** The most that the run can cost. The ledger holds it to that. */
  mostUsd: number;
}

/** Measures the guards and the choice of tools on the configured models. */
@Injectable()
export class EvalRunner {
  constructor(
    private readonly bots: Bots,
    private readonly providers: Providers,
    private readonly models: Models,
    private readonly spending: Spending,
    private readonly checks: Checks,
    private readonly ownCases: OwnCases,
  ) {}

  /** It calls no model. */
  async plan({ bot: name, only }: Selection): Promise<Plan> {
    const { all } = this.bots;
    const bot = this.bots.get(name ?? (all.find(({ triggers }) => triggers.chat === 'members') ?? all[0])?.name ?? '');
    const own = (await this.ownCases.all()).filter(
      (each) => this.bots.find(each.bot ?? '') && (!name || each.bot === name),
    );
    const cases = only === 'own' ? own : [...SHIPPED_CASES, ...own].filter((each) => !only || each.case.kind === only);
    if (cases.length === 0)
      throw new Refusal('You have no cases of your own yet. Add one from a message on the portal’s Activity page.');

    const checks = await Promise.all(
      cases.map(async (each) => {
        const payer = each.bot ? this.bots.get(each.bot) : bot;
        return { ...each, payer, ...(await this.checks.prepare(each, payer)) };
      }),
    );
    const exactUsd = checks.reduce((total, { payer, request }) => total + this.models.worstCaseUsd(payer, request), 0);
    return { bot, checks, mostUsd: Math.ceil(exactUsd * 100) / 100 };
  }

  /** A cap, or a model service that stays away, ends the run early. The report then covers the cases that ran. */
  async run({ bot, checks, mostUsd }: Plan, onProgress: (done: number) => void): Promise<Report> {
    const allowance = { scope: `eval/${newId()}`, usd: mostUsd };
    const outcomes: Outcome[] = [];
    let stoppedBy: string | undefined;

    await pLimit(CONCURRENCY).map(checks, async (check) => {
      if (stoppedBy) return;
      const key = `${allowance.scope}/${check.id}`;
      const spender = { bot: check.payer, purpose: 'eval', key, pool: 'work', allowance, evenIfResting: true } as const;
      try {
        outcomes.push({ id: check.id, case: check.case, ...(await timed(() => check.run(spender))) });
        onProgress(outcomes.length);
      } catch (error) {
        if (!(error instanceof Refusal || error instanceof Outage)) throw error;
        stoppedBy ??= error.message;
      }
    });

    const order = checks.map(({ id }) => id);
    return {
      bot: bot.name,
      models: {
        guards: this.providers.nameFor('fast', bot),
        replies: this.providers.nameFor(bot.triggers.tiers.reply, bot),
      },
      cases: checks.length,
      ran: outcomes.length,
      stoppedBy: stoppedBy ?? null,
      mostUsd,
      costUsd: (await this.spending.ofAllowances([allowance.scope]))(allowance.scope),
      ...summarise(outcomes.toSorted((a, b) => order.indexOf(a.id) - order.indexOf(b.id))),
    };
  }
}

/** Waits out a brief outage, and times only the try that was answered. */
async function timed(run: () => Promise<Result>): Promise<Result & { waitMs: number }> {
  for (let tries = 1; ; tries++) {
    const startedAt = performance.now();
    try {
      return { ...(await run()), waitMs: performance.now() - startedAt };
    } catch (error) {
      if (error instanceof MalformedVerdict)
        return { isRight: false, got: 'a malformed verdict', waitMs: performance.now() - startedAt };
      if (!(error instanceof Outage) || tries === TRIES) throw error;
      await pause(error.retryAfterMs);
    }
  }
}
