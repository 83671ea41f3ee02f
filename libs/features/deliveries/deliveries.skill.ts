import { Module } from '@nestjs/common';
import { Bots } from '#bots';
import { countSetAside, type JobHandler } from '#bus';
import { Db } from '#db';
import { countUndelivered } from '#posts';
import type { Operation, Skill } from '#skill';
import { Clock, DAY_MS } from '#time';
import { DelayedJobs } from './delayed-jobs.js';
import { FailedWork } from './failed-work.js';
import { FailureReports } from './failure-reports.js';
import { PostRepairs } from './post-repairs.js';

/** Lets the owner resend, correct and retract posts, and replay work that failed. */
@Module({ providers: [DelayedJobs, FailedWork, FailureReports, PostRepairs] })
export class DeliveriesSkill implements Skill {
  readonly name = 'deliveries';
  readonly host = 'responder';
  readonly everyBot = true;
  readonly operations: Operation[];
  readonly jobs: JobHandler[];

  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly clock: Clock,
    posts: PostRepairs,
    work: FailedWork,
    delayed: DelayedJobs,
  ) {
    this.operations = [...posts.operations, ...work.operations];
    this.jobs = [delayed.job];
  }

  async waiting() {
    return { failedWork: await countSetAside(this.db) };
  }

  async concerns(): Promise<string[]> {
    const bots = this.bots.all.map(({ name }) => name);
    const [setAside, undelivered] = await Promise.all([
      countSetAside(this.db),
      countUndelivered(this.db, bots, this.clock.ago(DAY_MS)),
    ]);
    return [
      setAside > 0 && `Work that kept failing and was set aside: ${setAside}. The portal can replay it.`,
      undelivered > 0 && `Posts of the last day that failed or may not have arrived: ${undelivered}.`,
    ].filter((line) => typeof line === 'string');
  }
}
