import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, every, handleJob, jobsDelayedSince } from '#bus';
import { Settings } from '#config';
import { Db } from '#db';
import { Posts } from '#posts';
import { clip } from '#text';
import { Clock, MINUTE_MS } from '#time';

const PATIENCE_MINUTES = 10;
const WATCH = defineJob({ name: 'deliveries.watch', host: 'guardrail', payload: z.object({}) });

/** Reports jobs that an outage has delayed for long. They are never set aside, so no other alert covers them. */
@Injectable()
export class DelayedJobs {
  readonly job = handleJob(WATCH, { next: every(MINUTE_MS), run: () => this.report() });

  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly posts: Posts,
    private readonly clock: Clock,
  ) {}

  private async report(): Promise<void> {
    const delayed = await jobsDelayedSince(this.db, this.clock.ago(PATIENCE_MINUTES * MINUTE_MS));
    for (const { job, error } of delayed) {
      const text = `The job ${job} has been waiting for over ${PATIENCE_MINUTES} minutes: ${clip(error, 300)}\nIt keeps trying, and goes on by itself when that is over.`;
      await this.posts.alert(this.db, `delayed:${job}:${this.clock.today(this.settings.zone)}`, { text });
    }
  }
}
