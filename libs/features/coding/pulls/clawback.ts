import { Injectable } from '@nestjs/common';
import { Db } from '#db';
import { Refusal } from '#errors';
import { clip } from '#text';
import { Clock } from '#time';
import { offer } from '../cards.js';
import { CodingRuns } from '../coding-runs.js';
import { CodingSettings } from '../coding-settings.js';
import { PullRequestActions, type Order } from './actions.js';

@Injectable()
export class Clawback {
  constructor(
    private readonly db: Db,
    private readonly settings: CodingSettings,
    private readonly runs: CodingRuns,
    private readonly actions: PullRequestActions,
    private readonly clock: Clock,
  ) {}

  async takeBack(order: Order): Promise<void> {
    const { task, pull, repository } = order;
    await this.db.transact((tx) => this.runs.cancelAll(tx, task.id, 'a clawback'));
    if (pull.state === 'merged') return this.revert(order);
    if (pull.state === 'open') await repository.pulls.close(pull.number);
    const fate = await repository.deleteBranch(task.branch).then(
      () => 'and its branch is deleted.',
      (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        return `but its branch could not be deleted. ${error.message}`;
      },
    );
    await this.actions.conclude(task, 'closed', `[CLOSED] PR #${pull.number} is closed, ${fate}`, order);
  }

  /** The revert is a task of its own, to be reviewed and approved like any other. */
  private async revert({ task, pull, repository, from, key }: Order): Promise<void> {
    const merged = await this.db.codingTask.findFirst({
      where: { repo: task.repo, branch: { startsWith: `revert-${pull.number}-` }, prState: 'merged' },
    });
    if (merged) throw new Refusal(`PR #${merged.prNumber} has already reverted it.`);

    const { number: prNumber, url: prUrl, branch, headSha } = await repository.pulls.revert(pull);
    const opened = { prNumber, prUrl, prState: 'open', checksTriggeredAt: this.clock.date() } as const;
    const title = clip(`Revert "${task.title}"`, 72);
    const revert = await this.db.codingTask.upsert({
      where: { branch },
      create: { ...from, ...opened, repo: task.repo, title, branch },
      update: opened,
    });
    const text = `${this.settings.preset.tag} PR #${pull.number} is merged, so PR #${prNumber} reverts it, with commit ${headSha.slice(0, 7)}. It needs approving.\n${prUrl}`;
    await this.actions.showCard(this.db, revert, {
      ...from,
      key,
      content: { text, source: 'trusted', ...offer(revert, headSha) },
    });
  }
}
