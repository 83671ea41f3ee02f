import { z } from 'zod';
import { ResearchStatus } from '#db';
import { Refusal } from '#errors';
import type { Spending } from '#models';
import { defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';
import { allowanceOf } from './runs.js';

const RunView = z.object({
  id: z.uuid(),
  subject: z.string(),
  askerName: z.string(),
  status: z.enum(ResearchStatus),
  isUpdate: z.boolean(),
  number: z.int().nullable(),
  title: z.string().nullable(),
  sources: z.int().nullable(),
  pullUrl: z.string().nullable(),
  error: z.string().nullable(),
  costUsd: z.number(),
  createdAt: z.date(),
});

export function researchListings(spending: Spending): Operation[] {
  async function withCosts<Run extends { id: string }>(runs: Run[]) {
    const costOf = await spending.ofAllowances(runs.map(({ id }) => allowanceOf(id)));
    return runs.map((run) => ({ ...run, costUsd: costOf(allowanceOf(run.id)) }));
  }

  return [
    defineOperation({
      name: 'research.list',
      description: 'List the research runs, newest first',
      input: PageQuery.extend({ cursor: z.uuid().optional() }),
      output: paged(RunView),
      access: { role: 'owner' },
      admin: 'GET research',
      run: async ({ cursor, limit }, { db }) => {
        const runs = await db.researchRun.findMany({
          where: { id: { lt: cursor } },
          omit: { report: true },
          orderBy: { id: 'desc' },
          take: limit + 1,
        });
        return pageOf(await withCosts(runs), limit, ({ id }) => id);
      },
    }),
    defineOperation({
      name: 'research.show',
      description: 'Show one research run with its report',
      input: z.object({ id: z.uuid() }),
      output: RunView.extend({ report: z.string().nullable() }),
      access: { role: 'owner' },
      admin: 'GET research/:id',
      run: async ({ id }, { db }) => {
        const [run] = await withCosts(await db.researchRun.findMany({ where: { id } }));
        if (!run) throw new Refusal('There is no such run.', 'not_found');
        return run;
      },
    }),
  ];
}
