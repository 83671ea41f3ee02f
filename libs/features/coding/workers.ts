import { Module } from '@nestjs/common';
import { every, handleJob, Jobs } from '#bus';
import { Db } from '#db';
import { AgentRunner } from './agent/agent-runner.js';
import { CodingSettings } from './coding-settings.js';
import { CLAWBACK, CONFLICTS, laneFor, MERGE, MERGE_LATER, REVIEW, REVIEW_SENT, RUN, WATCH } from './jobs.js';
import { Clawback } from './pulls/clawback.js';
import { PullRequestActions } from './pulls/actions.js';
import { Merger } from './pulls/merger.js';
import { Reviews } from './pulls/reviews.js';
import { Watcher } from './pulls/watcher.js';
import { Dispatcher } from './runs/dispatcher.js';
import { PullRequestPublisher } from './runs/publisher.js';
import { RunBudget } from './runs/run-budget.js';
import { SpawnRunner } from './runs/spawn-runner.js';

@Module({
  providers: [
    AgentRunner,
    Clawback,
    PullRequestActions,
    Dispatcher,
    Merger,
    PullRequestPublisher,
    Reviews,
    RunBudget,
    SpawnRunner,
    Watcher,
  ],
})
export class CodingWorkers {
  constructor(
    db: Db,
    jobs: Jobs,
    { values }: CodingSettings,
    dispatcher: Dispatcher,
    actions: PullRequestActions,
    reviews: Reviews,
    merger: Merger,
    clawback: Clawback,
    watcher: Watcher,
  ) {
    jobs.register(
      handleJob(RUN, {
        concurrency: values.DEVZ_CONCURRENCY,
        run: ({ runId }, { signal }) => dispatcher.advance(runId, signal),
        giveUp: ({ runId }, error) => dispatcher.fail(runId, error),
      }),
      actions.handle(REVIEW, 'reviewed', (order) => reviews.review(order)),
      handleJob(REVIEW_SENT, { run: ({ order, postKey }, { id }) => reviews.followUp(order, postKey, id) }),
      actions.handle(MERGE, 'merged', (order) => merger.merge(order)),
      handleJob(MERGE_LATER, {
        run: (order, { id }) => jobs.add(db, MERGE, order, { key: `coding/again/${id}`, lane: laneFor(order) }),
      }),
      actions.handle(CLAWBACK, 'taken back', (order) => clawback.takeBack(order)),
      handleJob(WATCH, { next: every(values.DEVZ_POLL_SECONDS * 1000), run: () => watcher.watch() }),
      handleJob(CONFLICTS, { run: ({ repo }) => watcher.watch(repo) }),
    );
  }
}
