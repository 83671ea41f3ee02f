import { Module } from '@nestjs/common';
import type { JobHandler } from '#bus';
import type { Operation, Skill } from '#skill';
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

  constructor(posts: PostRepairs, work: FailedWork, delayed: DelayedJobs) {
    this.operations = [...posts.operations, ...work.operations];
    this.jobs = [delayed.job];
  }
}
