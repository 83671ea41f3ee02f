import { Injectable } from '@nestjs/common';
import { pause, Refusal } from '#config';
import { GitHubRefusal, type PullRequest } from '#github';
import { objectionTo } from './checks.js';
import { Desk, type Order } from './desk.js';

/** GitHub works out whether a branch merges only once it is asked. */
const MERGEABLE_WAITS_MS = [200, 500, 1000, 2000, 4000];
const MOVED = 'The branch has moved since that commit was shown. Tap REVIEW to see the new one, then approve that.';

/** Merges exactly the commit that the owner was shown, now or not at all. */
@Injectable()
export class Merger {
  constructor(private readonly desk: Desk) {}

  async merge(order: Order): Promise<void> {
    const { task, pull } = order;
    const merged = `[MERGED] PR #${pull.number}: ${task.title}`;
    if (pull.state === 'closed') throw new Refusal('It is closed.');
    if (pull.state === 'merged') {
      // If we did not know, the answer to our own merge may have been lost.
      const words = task.prState === 'merged' ? `PR #${pull.number} is already merged.` : merged;
      return this.desk.conclude(task, 'merged', words, order);
    }

    const sha = order.sha ?? (await this.desk.lastShown(task));
    if (pull.headSha !== sha) throw new Refusal(MOVED);
    await this.requireChecks(order);
    if ((await this.mergeable(order)) === false) throw new Refusal('It has a merge conflict with its base branch.');
    if (pull.isDraft) {
      await order.repository.pulls.markReady(pull);
      // Leaving draft can start more checks.
      await this.requireChecks(order);
    }
    await order.repository.pulls.squashMerge(pull.number, sha).catch((error: unknown) => {
      throw error instanceof GitHubRefusal && error.status === 409 ? new Refusal(MOVED) : error;
    });
    await this.desk.conclude(task, 'merged', `${merged}\nCommit ${sha.slice(0, 7)}, squashed.`, order);
  }

  private async requireChecks({ repository, pull }: Order): Promise<void> {
    const objection = objectionTo(await repository.pulls.checks(pull.headSha));
    if (objection) throw new Refusal(`${objection} Approve it again when they pass.`);
  }

  /** Undefined if GitHub still does not know, in which case the merge itself will tell. */
  private async mergeable({ repository, pull, signal }: Order): Promise<PullRequest['isMergeable']> {
    let { isMergeable } = pull;
    for (const waitMs of MERGEABLE_WAITS_MS) {
      if (isMergeable !== undefined) break;
      await pause(waitMs, signal);
      ({ isMergeable } = await repository.pulls.get(pull.number));
    }
    return isMergeable;
  }
}
