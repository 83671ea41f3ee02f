import { Injectable } from '@nestjs/common';
import { type Candidate, jsonb, type Tx } from '#db';
import { Outage } from '#errors';
import { Disputes } from '../disputes.js';
import { lockInsights } from '../lifecycle.js';
import type { Plan } from './plan.js';

/** Writes a run's plan. */
@Injectable()
export class Promotions {
  constructor(private readonly disputes: Disputes) {}

  async apply(tx: Tx, { created, sources, disputes }: Plan, scored: Candidate[]): Promise<void> {
    await lockInsights(tx);
    await tx.insight.createMany({ data: created });

    const links = new Map(scored.map((candidate) => [candidate, null as string | null]));
    for (const { cluster, insight } of sources) for (const candidate of cluster) links.set(candidate, insight.id);
    const rows = [...links].map(([{ id, private: isPrivate }, insightId]) => ({ id, private: isPrivate, insightId }));
    const [linked] = await tx.$queryRaw<{ count: number }[]>`
       WITH linked AS (
         UPDATE "Candidate" c SET scored = true, "insightId" = r."insightId"
         FROM jsonb_to_recordset(${jsonb(rows)}) AS r(id uuid, private boolean, "insightId" text)
         WHERE c.id = r.id AND c.private = r.private RETURNING c."insightId", c."createdAt"),
       referred AS (
         UPDATE "Insight" i SET "referredAt" = latest.at
         FROM (SELECT "insightId", max("createdAt") AS at FROM linked GROUP BY 1) latest
         WHERE i.id = latest."insightId" AND i."referredAt" < latest.at)
       SELECT count(*)::int FROM linked`;
    // The run starts again. The model's answers are stored, so unchanged clusters are not paid for twice.
    if (linked?.count !== links.size) throw new Outage('Candidates were forgotten or released during the run.', 100);
    await this.disputes.raise(tx, disputes);
  }
}
