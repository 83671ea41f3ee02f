import { Injectable } from '@nestjs/common';
import { Bots } from '#bots';
import { Db } from '#db';
import { BotResting, Ledger, Providers } from '#models';
import { HOUR_MS } from '#time';
import { ledgerKey, type Run, CodingRuns } from '../coding-runs.js';
import { CodingSettings } from '../coding-settings.js';

/** The timeout applies twice in a run: to the setup, and to the agent. The checkout before them takes extra time. */
const TIMED_STEPS = 2;

/** In millionths of a dollar. */
export interface Allowance {
  budget: number;
  /** Stores what the run has cost so far. The last figure is booked, whether the run ends or crashes. */
  record: (cost: number) => Promise<void>;
}

@Injectable()
export class RunBudget {
  constructor(
    private readonly db: Db,
    private readonly settings: CodingSettings,
    private readonly bots: Bots,
    private readonly ledger: Ledger,
    private readonly providers: Providers,
    private readonly runs: CodingRuns,
  ) {}

  /** Reserves what is left of the pull request's budget in the ledger while `work` runs. */
  async spend<Result>(run: Run, signal: AbortSignal, work: (allowance: Allowance) => Promise<Result>): Promise<Result> {
    const bot = this.bots.get(run.task.bot);
    if ((await this.bots.status(bot.name)) !== 'active') throw new BotResting();
    const budget = await this.runs.budgetLeft(this.db, run.taskId);

    const hold = await this.ledger.reserve({
      bot,
      signal,
      purpose: 'coding',
      pool: 'work',
      key: ledgerKey(run),
      model: this.providers.nameFor('deep', bot),
      hold: budget,
      estimate: 0,
      lifeMs: TIMED_STEPS * this.settings.values.DEVZ_TIMEOUT_SECONDS * 1000 + HOUR_MS / 4,
    });
    if ('stored' in hold) throw new Error('A coding run stores no response.');

    let cost = 0;
    const record = async (total: number) => {
      await hold.revise((cost = total));
      await this.db.persist(() => this.db.codingRun.updateMany({ where: { id: run.id }, data: { cost } }));
    };
    try {
      return await work({ budget, record });
    } finally {
      await hold.settle({ cost });
    }
  }

  /** Books what a crashed run had spent, and frees the rest. */
  release(run: Run): Promise<void> {
    return this.ledger.bookOrphans(ledgerKey(run));
  }
}
