import { Injectable } from '@nestjs/common';
import { Db } from '#db';
import { neverConnected, Refusal } from '#errors';
import { clip } from '#text';
import { Clock, pause } from '#time';
import { type Run, CodingRuns } from '../coding-runs.js';
import { CodingSettings } from '../coding-settings.js';
import { PullRequestPublisher } from './publisher.js';
import { RunBudget } from './run-budget.js';

/** The server answers within eight seconds, if only to say that it is still starting. */
const ANSWER_MS = 15_000;

/** Hands a task to a spawn server. That server has no budget, cannot cancel, and treats a repeat as a new task. */
@Injectable()
export class SpawnRunner {
  constructor(
    private readonly db: Db,
    private readonly settings: CodingSettings,
    private readonly runs: CodingRuns,
    private readonly budget: RunBudget,
    private readonly publisher: PullRequestPublisher,
    private readonly clock: Clock,
  ) {}

  async advance(queued: Run, signal: AbortSignal): Promise<void> {
    if (queued.status === 'queued') await this.handOver(queued, signal);
    const run = await this.runs.get(queued.id);
    if (run.status === 'running') await this.awaitPullRequest(run, signal);
  }

  private handOver(run: Run, signal: AbortSignal): Promise<void> {
    return this.budget.spend(run, signal, async ({ budget, record }) => {
      const note = 'Handed to the spawn server. Waiting for its pull request.';
      if (!(await this.runs.move(this.db, run, 'running', note, { startedAt: this.clock.date() }))) return;
      // The server reports no cost, so the whole budget is booked.
      await record(budget);
      const refusal = await this.send(run);
      if (!refusal) return;
      if (refusal.isFree) await record(0);
      throw new Refusal(refusal.reason);
    });
  }

  /** Undefined if the server took the task, or may have. */
  private async send({ task, request }: Run): Promise<{ reason: string; isFree: boolean } | undefined> {
    // The server names its branch `ws/act-<doc>…`, which is how the pull request is recognised.
    const doc = `${task.branch.replace('ws/act-', '')}.md`;
    try {
      const response = await fetch(new URL('/api/spawn-agent', this.settings.values.SPAWN_SERVER_URL), {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ doc, title: task.title, intent: 'custom', extra: request }),
        signal: AbortSignal.timeout(ANSWER_MS),
      });
      const said = clip(await response.text(), 200);
      if (response.ok) return undefined;
      return { reason: `The spawn server refused it (${response.status}): ${said}`, isFree: response.status < 500 };
    } catch (error) {
      return neverConnected(error) ? { reason: 'Nothing answers at SPAWN_SERVER_URL.', isFree: true } : undefined;
    }
  }

  private async awaitPullRequest(run: Run, signal: AbortSignal): Promise<void> {
    const { DEVZ_TIMEOUT_SECONDS: seconds, DEVZ_POLL_SECONDS: interval } = this.settings.values;
    const { pulls } = this.settings.repository(run.task);
    for (;;) {
      const pull = (await pulls.listOpen()).find(
        ({ branch, isFromFork }) => !isFromFork && branch.startsWith(run.task.branch),
      );
      if (pull) {
        const files = (await pulls.files(pull.number)).map(({ path }) => path);
        return this.publisher.announce({ ...run, files }, pull);
      }
      if (this.clock.now() > Number(run.startedAt) + seconds * 1000)
        throw new Refusal(`The spawn server opened no pull request within ${seconds} seconds (DEVZ_TIMEOUT_SECONDS).`);
      await pause(interval * 1000, signal);
      signal.throwIfAborted();
    }
  }
}
