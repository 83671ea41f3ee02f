import { Module } from '@nestjs/common';
import type { Operation, Skill } from '#skill';
import { FailedWork } from './failed-work.js';
import { FailureReports } from './failure-reports.js';
import { PostRepairs } from './post-repairs.js';

/** Lets the owner resend, correct and retract posts, and replay work that failed. */
@Module({ providers: [FailedWork, FailureReports, PostRepairs] })
export class DeliveriesSkill implements Skill {
  readonly name = 'deliveries';
  readonly host = 'responder';
  readonly everyBot = true;
  readonly operations: Operation[];

  constructor(posts: PostRepairs, work: FailedWork) {
    this.operations = [...posts.operations, ...work.operations];
  }
}
