import { Module } from '@nestjs/common';
import type { Operation, Skill } from '#skill';
import { DeliveryAlerts } from './alerts.js';
import { FailedWork } from './failed-work.js';
import { PostRepairs } from './post-repairs.js';

/** The owner's say over what went wrong. */
@Module({ providers: [DeliveryAlerts, FailedWork, PostRepairs], exports: [DeliveryAlerts] })
export class DeliveriesSkill implements Skill {
  readonly name = 'deliveries';
  readonly host = 'responder';
  readonly everyBot = true;
  readonly operations: Operation[];

  constructor(
    posts: PostRepairs,
    work: FailedWork,
    readonly alerts: DeliveryAlerts,
  ) {
    this.operations = [...posts.operations, ...work.operations];
  }
}
