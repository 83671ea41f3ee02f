import { Injectable } from '@nestjs/common';
import { Jobs } from '#bus';
import { Settings } from '#config';
import { Db } from '#db';
import { Refusal } from '#errors';
import type { PullRequest } from '#features/github';
import { Clock } from '#time';
import { announcement } from '../cards.js';
import { type Run, CodingRuns } from '../coding-runs.js';
import { CodingSettings } from '../coding-settings.js';
import { CONFLICTS } from '../jobs.js';
import { PullRequestActions } from '../pulls/actions.js';
import { Checkout } from './checkout.js';

/** Indents text as a code block, where GitHub does not act on mentions, closing keywords or images. */
const quoted = (text: string) => text.replace(/^/gm, '    ');

function descriptionOf({ request, summary, stoppedBy, testsPassed }: Run, agentName: string): string {
  return [
    stoppedBy && `**Unfinished.** ${stoppedBy}`,
    `Requested through ${agentName}:\n\n${quoted(request)}`,
    summary && `The agent's summary:\n\n${quoted(summary)}`,
    testsPassed !== null && `The tests ${testsPassed ? 'passed' : '**failed**'} in the sandbox.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Pushes a stored commit, opens its pull request and announces it. Every step is safe to repeat. */
@Injectable()
export class PullRequestPublisher {
  constructor(
    private readonly db: Db,
    private readonly fleet: Settings,
    private readonly settings: CodingSettings,
    private readonly runs: CodingRuns,
    private readonly actions: PullRequestActions,
    private readonly jobs: Jobs,
    private readonly clock: Clock,
  ) {}

  async publish(run: Run, signal: AbortSignal): Promise<void> {
    const { task, baseSha, headSha, bundle } = run;
    if (!baseSha || !headSha || !bundle) throw new Error('The run has no commit to push.');
    const repository = this.settings.repository(task);
    const earlier = task.prNumber ? await repository.pulls.get(task.prNumber) : undefined;
    if (earlier && earlier.state !== 'open')
      throw new Refusal(`PR #${earlier.number} was ${earlier.state} meanwhile, so the change was not pushed.`);

    const { agent } = this.settings.preset;
    const checkout = await Checkout.create(this.fleet.home, run.id, repository, agent, signal);
    await checkout.push({ baseSha, headSha, bundle }, task.branch);
    const opening = { branch: task.branch, title: task.title, body: descriptionOf(run, agent.name), draft: true };
    const pull =
      earlier ??
      (await repository.pulls.open(opening).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        throw new Refusal(`No pull request was opened. ${error.message}\nThe work is on the branch ${task.branch}.`);
      }));
    await this.announce(run, { ...pull, headSha });
  }

  /** Announces a pull request. Call it only after GitHub has confirmed that it exists. */
  async announce(run: Run, { number, url, branch, headSha }: PullRequest): Promise<void> {
    await this.db.transact(async (tx) => {
      const note = run.stoppedBy
        ? `Stopped. ${run.stoppedBy} What was done is in PR #${number}.`
        : `Done: PR #${number}.`;
      if (!(await this.runs.move(tx, run, 'shipped', note, { files: run.files }))) return;
      const data = { prNumber: number, prUrl: url, prState: run.task.prState ? undefined : 'open', branch } as const;
      const task = await tx.codingTask.update({
        where: { id: run.taskId },
        data: { ...data, checksTriggeredAt: this.clock.date() },
      });
      await this.actions.showCard(tx, task, { content: announcement(this.settings.preset.tag, task, run, headSha) });
      await this.jobs.add(tx, CONFLICTS, { repo: task.repo });
    });
  }
}
