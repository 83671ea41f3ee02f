import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineJob, handleJob, Jobs } from '#bus';
import { Settings } from '#config';
import { Db } from '#db';
import { Clock } from '#time';
import { Candidates } from '../candidates.js';
import { CONSOLIDATE, nextNight, nightOf, ConsolidationRuns } from '../runs.js';
import { SharingCard } from '../sharing-card.js';
import { clustersOf } from './clusters.js';
import { Mirror } from './mirror.js';
import { planOf } from './plan.js';
import { Promotions } from './promotions.js';
import { References } from './references.js';
import { ClusterScorer } from './scorer.js';

const NIGHTLY = defineJob({ name: 'insights.nightly', host: 'consolidator', payload: z.object({}) });

/** Turns candidates into insights. A run writes its results in one transaction, so one that crashes can be repeated. */
@Injectable()
export class Consolidator {
  constructor(
    { zone }: Settings,
    jobs: Jobs,
    runs: ConsolidationRuns,
    private readonly db: Db,
    private readonly candidates: Candidates,
    private readonly scorer: ClusterScorer,
    private readonly promotions: Promotions,
    private readonly references: References,
    private readonly card: SharingCard,
    private readonly mirror: Mirror,
    private readonly clock: Clock,
  ) {
    jobs.register(
      handleJob(NIGHTLY, {
        next: (now) => nextNight(now, zone),
        run: async () => {
          await runs.start(nightOf(this.clock.date(), zone));
        },
      }),
      handleJob(CONSOLIDATE, {
        run: ({ id }, { signal }) => this.run(id, signal),
        giveUp: async ({ id }, problem) => {
          await db.consolidation.update({ where: { id }, data: { status: 'failed', problem } });
        },
      }),
    );
  }

  private async run(id: string, signal: AbortSignal): Promise<void> {
    const { db } = this;
    const previous = await db.consolidation.findFirst({ where: { status: 'done' }, orderBy: { id: 'desc' } });
    if (previous?.id === id) return;
    const insights = await db.insight.findMany({ orderBy: [{ promotedAt: 'asc' }, { id: 'asc' }] });
    await this.references.note(
      insights.filter(({ status }) => status === 'active'),
      previous?.createdAt,
    );

    const candidates = await this.candidates.waiting();
    const { scores, problem = null } = await this.scorer.score(clustersOf(candidates), insights, signal);
    const plan = planOf(scores, insights);
    const scored = scores.flatMap(({ cluster }) => cluster);
    const counts = {
      candidates: scored.length,
      clusters: scores.length,
      promoted: plan.created.filter(({ status }) => status === 'active').length,
      disputes: plan.disputes.length,
    };

    await db.transact(async (tx) => {
      const ended = await tx.consolidation.updateMany({
        where: { id, status: { not: 'done' } },
        data: { ...counts, status: 'done', problem },
      });
      if (ended.count === 0) return;
      await this.promotions.apply(tx, plan, scored);
      await this.card.offer(tx, id);
      await this.mirror.schedule(tx);
    });
  }
}
