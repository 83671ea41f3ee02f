import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { defineJob, Jobs } from '#bus';
import { Db, newId } from '#db';
import { defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';
import { pause } from '#time';

const HOUR = 2;
const WAIT = { stepMs: 50, steps: 100 };

export const CONSOLIDATE = defineJob({
  name: 'insights.consolidate',
  host: 'consolidator',
  payload: z.object({ id: z.uuid() }),
});

const Run = z.object({
  id: z.uuid(),
  night: z.string().nullable(),
  status: z.string().describe('waiting, done or failed'),
  candidates: z.int(),
  clusters: z.int(),
  promoted: z.int(),
  disputes: z.int(),
  problem: z.string().nullable(),
  createdAt: z.date(),
});

/** 02:00 on that day. If daylight saving skips that hour, it is 03:00, and if it repeats the hour, one of the two. */
const runOn = (day: string, zone: string) => DateTime.fromISO(`${day}T0${HOUR}:00`, { zone }).toJSDate();
const dayAfter = (day: string, days: number) => DateTime.fromISO(day, { zone: 'UTC' }).plus({ days }).toISODate() ?? '';

/** The latest local date whose run is due. */
export function nightOf(now: Date, zone: string): string {
  const today = DateTime.fromJSDate(now, { zone }).toISODate() ?? '';
  return runOn(today, zone) <= now ? today : dayAfter(today, -1);
}

export function nextNight(now: Date, zone: string): Date {
  return runOn(dayAfter(nightOf(now, zone), 1), zone);
}

/** Starts consolidations, which run one at a time, and lists them. */
@Injectable()
export class ConsolidationRuns {
  constructor(
    private readonly db: Db,
    private readonly jobs: Jobs,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'consolidations.start',
      description: 'Consolidate now. A run that takes more than five seconds is answered as waiting, and goes on',
      input: z.object({}),
      output: Run,
      access: { role: 'owner' },
      admin: 'POST consolidations',
      run: async () => {
        const id = await this.start();
        for (let step = 0; ; step++) {
          const run = await this.db.consolidation.findUniqueOrThrow({ where: { id } });
          if (run.status !== 'waiting' || step === WAIT.steps) return run;
          await pause(WAIT.stepMs);
        }
      },
    }),
    defineOperation({
      name: 'consolidations.list',
      description: 'List consolidations, newest first',
      input: PageQuery.extend({ cursor: z.uuid().optional() }),
      output: paged(Run),
      access: { role: 'owner' },
      admin: 'GET consolidations',
      run: async ({ cursor, limit }) => {
        const rows = await this.db.consolidation.findMany({
          where: { id: { lt: cursor } },
          orderBy: { id: 'desc' },
          take: limit + 1,
        });
        return pageOf(rows, limit, ({ id }) => id);
      },
    }),
  ];

  /** Starts a run. A given night gets only one. */
  start(night?: string): Promise<string> {
    return this.db.transact(async (tx) => {
      const id = newId();
      const { count } = await tx.consolidation.createMany({ data: { id, night }, skipDuplicates: true });
      if (count > 0) await this.jobs.add(tx, CONSOLIDATE, { id }, { lane: 'consolidation' });
      return id;
    });
  }
}
