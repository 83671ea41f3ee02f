import { Injectable } from '@nestjs/common';
import { Approvals } from '#approvals';
import { People } from '#bots';
import { Jobs } from '#bus';
import { type CodingRun, type CodingTask, Db, type Prisma, type RunStatus, type Tx } from '#db';
import { Refusal } from '#errors';
import { DailyQuotas, formatUsd, toMicros, toUsd } from '#models';
import { Posts } from '#posts';
import { redactSecrets } from '#secrets';
import { acknowledgement } from './cards.js';
import { CodingSettings } from './coding-settings.js';
import { RUN } from './jobs.js';

export type Run = Omit<CodingRun, 'log'> & { task: CodingTask };

/** For each status, the statuses from which a run may reach it. */
const FOLLOWS: Record<RunStatus, RunStatus[]> = {
  queued: ['queued'],
  running: ['queued', 'running'],
  awaiting_approval: ['running'],
  publishing: ['running', 'awaiting_approval', 'publishing'],
  shipped: ['running', 'publishing'],
  unchanged: ['running'],
  failed: ['queued', 'running', 'awaiting_approval', 'publishing'],
  cancelled: ['queued', 'running', 'awaiting_approval'],
};

export const ACTIVE = FOLLOWS.failed;

export const ledgerKey = ({ id }: { id: string }) => `coding/${id}`;

/** The only place that changes a run's status. Its status message in the chat is edited in the same transaction. */
@Injectable()
export class CodingRuns {
  constructor(
    private readonly db: Db,
    private readonly settings: CodingSettings,
    private readonly posts: Posts,
    private readonly jobs: Jobs,
    private readonly approvals: Approvals,
    private readonly quotas: DailyQuotas,
    private readonly people: People,
  ) {}

  get(id: string, tx: Tx = this.db): Promise<Run> {
    return tx.codingRun.findUniqueOrThrow({ where: { id }, omit: { log: true }, include: { task: true } });
  }

  active(tx: Tx, where: Prisma.CodingRunWhereInput): Promise<Run[]> {
    return tx.codingRun.findMany({
      where: { ...where, status: { in: ACTIVE } },
      omit: { log: true },
      include: { task: true },
      orderBy: { id: 'asc' },
    });
  }

  /** What a task may still spend, in millionths of a dollar. Throws a Refusal if nothing is left. */
  async budgetLeft(tx: Tx, taskId: number): Promise<number> {
    const usd = this.settings.values.DEVZ_BUDGET_USD;
    const { _sum: spent } = await tx.codingRun.aggregate({ where: { taskId }, _sum: { cost: true } });
    const left = toMicros(usd) - (spent.cost ?? 0);
    if (left > 0) return left;
    throw new Refusal(`This task's budget of ${formatUsd(usd)} (DEVZ_BUDGET_USD) is used up.`, 'limited');
  }

  /** Changes the run's status. False if something else, such as a cancellation, changed it first. */
  move(
    within: Tx,
    run: Run,
    status: RunStatus,
    words: string,
    data: Prisma.CodingRunUpdateManyMutationInput = {},
  ): Promise<boolean> {
    return this.db.transact(async (tx) => {
      const note = redactSecrets(words);
      const { count } = await tx.codingRun.updateMany({
        where: { id: run.id, status: { in: FOLLOWS[status] } },
        data: { ...data, status, note, ...(!ACTIVE.includes(status) && { bundle: null }) },
      });
      if (count > 0 && run.ackId)
        await this.posts.edit(tx, run.ackId, acknowledgement(this.settings.preset.tag, run.task, note));
      return count > 0;
    }, within);
  }

  /**
   * Marks the run as failed, and alerts the owner unless they requested it. Quotas exist to limit spending, so a run
   * that failed without spending anything does not count against them.
   */
  fail(run: Run, reason: string): Promise<void> {
    const isFree = run.cost === 0;
    const bill = isFree ? 'It cost nothing, and used no quota.' : `Cost: ${formatUsd(toUsd(run.cost))}.`;
    return this.db.transact(async (tx) => {
      const hasFailed = await this.move(tx, run, 'failed', `Failed. ${reason}\n${bill}`);
      if (!hasFailed) return;
      if (isFree) await this.quotas.giveBack(tx, this.settings.quota, run.id);
      if (run.requesterId === (await this.people.fleet(tx)).ownerId) return;
      const text = `Coding task ${run.taskId} failed. ${redactSecrets(reason)}\n${bill}`;
      await this.posts.alert(tx, `${ledgerKey(run)}/failed`, { text });
    });
  }

  /** Queues the job that continues the run from its current status. */
  enqueue(tx: Tx, runId: string, key?: string): Promise<void> {
    return this.jobs.add(tx, RUN, { runId }, { key });
  }

  async cancelAll(tx: Tx, taskId: number, by: string): Promise<void> {
    for (const run of await this.active(tx, { taskId })) await this.cancel(tx, run, by);
  }

  async cancel(tx: Tx, run: Run, by: string): Promise<boolean> {
    // Lock the approval before the run, in the same order as the owner's decision does, to avoid a deadlock.
    if (run.approvalId) await this.approvals.withdraw(tx, run.approvalId, 'The task was cancelled.');
    const isBeyondReach = run.task.isRemote && run.status === 'running';
    const consequence = isBeyondReach
      ? 'The spawn server cannot be stopped, so it may still open a pull request.'
      : 'Nothing was pushed.';
    const stopped = await this.move(tx, run, 'cancelled', `Cancelled by ${by}. ${consequence}`);
    if (stopped) await this.jobs.cancel(tx, ledgerKey(run));
    return stopped || (await this.get(run.id, tx)).status === 'cancelled';
  }
}
