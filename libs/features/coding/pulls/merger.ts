import { Injectable } from '@nestjs/common';
import { Jobs } from '#bus';
import { Db } from '#db';
import { Refusal } from '#errors';
import { GitHubRefusal, type PullRequest } from '#features/github';
import { Posts } from '#posts';
import { Clock, HOUR_MS, pause } from '#time';
import { listed, offerAnyway } from '../cards.js';
import { CodingSettings } from '../coding-settings.js';
import { MERGE_LATER, PullRequestOrder } from '../jobs.js';
import { describeChecks, judgeChecks } from './checks.js';
import { PullRequestActions, type Order } from './actions.js';

/** Waits between polls. GitHub starts working out whether a branch can be merged only when it is first asked. */
const MERGEABLE_WAITS_MS = [200, 500, 1000, 2000, 4000];
const APPROVAL_LIFE_MS = HOUR_MS;
const LONGEST_POLL_MS = 15_000;
const MOVED = 'The branch has moved since that commit was shown. Tap REVIEW to see the new one, then approve that.';
const STARTING = 'Its checks may still be starting.';

/** Merges exactly the commit that the owner was shown, once its checks allow it. */
@Injectable()
export class Merger {
  constructor(
    private readonly db: Db,
    private readonly settings: CodingSettings,
    private readonly jobs: Jobs,
    private readonly posts: Posts,
    private readonly actions: PullRequestActions,
    private readonly clock: Clock,
  ) {}

  async merge(order: Order): Promise<void> {
    const { task, pull, repository, despite = [], givenAt } = order;
    const merged = `[MERGED] PR #${pull.number}: ${task.title}`;
    if (pull.state === 'closed') throw new Refusal('It is closed.');
    if (pull.state === 'merged') {
      // If we have no record of the merge, it may be our own, whose response was lost.
      const words = task.prState === 'merged' ? `PR #${pull.number} is already merged.` : merged;
      return this.actions.conclude(task, 'merged', words, order);
    }

    const sha = order.sha ?? (await this.actions.lastShown(task));
    if (pull.headSha !== sha) throw new Refusal(MOVED);
    if (order.isWaiting && pull.isDraft) throw new Refusal('Someone has made it a draft again.');
    // Work this out before reading the checks, so that a check which starts between the two steps is not missed.
    const startingMs = Number(task.checksTriggeredAt) + this.startMs - this.clock.now();
    const [checks, required] = await Promise.all([
      repository.pulls.checks(sha),
      repository.pulls.requiredChecks(pull.base),
    ]);
    const verdict = judgeChecks(checks, required, { isDraft: pull.isDraft, despite });
    if (verdict.next === 'stop') throw new Refusal(verdict.reason);
    if (this.clock.now() > givenAt + APPROVAL_LIFE_MS) {
      const state = verdict.next === 'wait' ? verdict.reason : describeChecks(checks);
      throw new Refusal(`An approval lasts an hour, and this one has run out. ${state} Approve it again.`);
    }
    if ((await this.mergeable(order)) === false) throw new Refusal('It has a merge conflict with its base branch.');
    if (verdict.next === 'wait') return this.wait(order, verdict.reason, LONGEST_POLL_MS);
    if (startingMs > 0 && !pull.isDraft) return this.wait(order, STARTING, startingMs);
    if (verdict.next === 'ask') return this.ask(order, verdict.reason, checks.failed);
    if (pull.isDraft) return this.leaveDraft(order);

    await repository.pulls.squashMerge(pull.number, sha).catch((error: unknown) => {
      throw error instanceof GitHubRefusal && error.status === 409 ? new Refusal(MOVED) : error;
    });
    const past = checks.failed.length > 0 ? ` Merged past failing checks: ${listed(checks.failed)}.` : '';
    await this.actions.conclude(task, 'merged', `${merged}\nCommit ${sha.slice(0, 7)}, squashed.${past}`, order);
  }

  private get startMs(): number {
    return this.settings.values.DEVZ_CHECKS_START_SECONDS * 1000;
  }

  private async leaveDraft(order: Order): Promise<void> {
    const recordTime = () =>
      this.db.codingTask.update({ where: { id: order.taskId }, data: { checksTriggeredAt: this.clock.date() } });
    // Record the time before the call, in case we crash or lose the response, and again after it, in case it was slow.
    await recordTime();
    await order.repository.pulls.markReady(order.pull);
    await recordTime();
    await this.wait(order, 'It has left draft, which can start more checks.', this.startMs);
  }

  /** Tries the merge again later, for the same commit. The chat is told only the first time. */
  private wait(order: Order, reason: string, delayMs: number): Promise<void> {
    const { pull, from, key, isWaiting } = order;
    const again = { ...PullRequestOrder.parse(order), sha: pull.headSha, isWaiting: true };
    const text = `PR #${pull.number} is approved. ${reason} I will merge it if its checks pass within the hour.`;
    return this.db.transact(async (tx) => {
      await this.jobs.add(tx, MERGE_LATER, again, { key: `${key}/later`, dueAt: this.clock.fromNow(delayMs) });
      if (!isWaiting)
        await this.posts.submit(tx, { ...from, key: `${key}/waiting`, content: { text, source: 'trusted' } });
    });
  }

  private ask({ task, pull, from, key }: Order, reason: string, failed: string[]): Promise<void> {
    const text = `PR #${pull.number} was not merged. ${reason}`;
    const content = { text, source: 'trusted' as const, ...offerAnyway(task, pull.headSha, failed) };
    return this.actions.showCard(this.db, task, { ...from, key, content });
  }

  /** Undefined if GitHub still does not know. The merge is then tried anyway, and fails if there is a conflict. */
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
