import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, handleJob, Jobs } from '#bus';
import { Settings } from '#config';
import { Db, type Tx } from '#db';
import { Refusal } from '#errors';
import { GitHub } from '#features/github';
import { Posts } from '#posts';
import { Clock } from '#time';
import { INSIGHT_SETTINGS } from '../settings.js';
import { InsightTransfer } from '../transfer.js';

/** The file has a folder of its own, so that it cannot overwrite another file in the repository. */
const PATH = 'zao-fleet/shared-insights.jsonl';

const COMMIT = defineJob({ name: 'insights.commit', host: 'consolidator', payload: z.object({}) });

/** Commits the shared insights to the owner's repository. It is a job of its own, so GitHub never holds up a run. */
@Injectable()
export class Mirror {
  private readonly repo: string | undefined;

  constructor(
    settings: Settings,
    private readonly db: Db,
    private readonly jobs: Jobs,
    private readonly posts: Posts,
    private readonly github: GitHub,
    private readonly transfer: InsightTransfer,
    private readonly clock: Clock,
  ) {
    this.repo = settings.section(INSIGHT_SETTINGS).INSIGHTS_REPO;
    jobs.register(handleJob(COMMIT, { run: () => this.commit().catch((error: unknown) => this.report(error)) }));
  }

  async schedule(tx: Tx): Promise<void> {
    if (this.repo) await this.jobs.add(tx, COMMIT, {}, { lane: COMMIT.name });
  }

  private async commit(): Promise<void> {
    const repository = this.github.repository('INSIGHTS_REPO', this.repo);
    if (!(await repository.describe()).isPrivate) throw new Refusal(`${repository.name} is public. Make it private.`);
    const lines = await this.transfer.exportShared();
    if (!lines && !(await repository.listFolder('zao-fleet')).some(({ path }) => path === PATH)) return;
    await repository.commitFiles({ message: 'Update the shared insights', files: { [PATH]: lines || '\n' } });
  }

  /** Alerts the owner once a month for each cause. */
  private async report(error: unknown): Promise<void> {
    if (!(error instanceof Refusal)) throw error;
    const key = `insights-repo:${this.clock.date().toISOString().slice(0, 7)}:${error.message}`;
    await this.posts.alert(this.db, key, { text: `The shared insights were not committed. ${error.message}` });
  }
}
