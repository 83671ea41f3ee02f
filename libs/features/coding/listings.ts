import { z } from 'zod';
import { type Prisma, PullState, RunStatus } from '#db';
import { Refusal } from '#errors';
import { formatUsd, toUsd } from '#models';
import { defineOperation, type Operation, paged, pageOf, PageQuery } from '#skill';
import { ACTIVE } from './coding-runs.js';

const CHAT_LIMIT = 10;

const Verdict = z.object({
  testsPassed: z.boolean().nullable().describe('Null if no tests were run'),
  stoppedBy: z.string().nullable().describe('Why the agent did not finish'),
});

/** A task has the verdict of the last run that was pushed. */
const TaskView = Verdict.extend({
  id: z.int(),
  title: z.string(),
  repo: z.string(),
  branch: z.string(),
  requester: z.string().nullable(),
  /** The pull request's state. While a run is under way, or there is no pull request, it is the latest run's status. */
  state: z.enum({ ...RunStatus, ...PullState }),
  prNumber: z.int().nullable(),
  prUrl: z.string().nullable(),
  costUsd: z.number(),
  createdAt: z.date(),
});

const RunView = Verdict.extend({
  id: z.string(),
  request: z.string(),
  requesterName: z.string(),
  status: z.enum(RunStatus),
  note: z.string(),
  summary: z.string().nullable(),
  files: z.array(z.string()),
  log: z.array(z.string()),
  costUsd: z.number(),
  createdAt: z.date(),
});

const WITH_RUNS = {
  runs: {
    select: { status: true, cost: true, requesterName: true, testsPassed: true, stoppedBy: true },
    orderBy: { id: 'asc' },
  },
} as const;

function viewOf({
  runs,
  ...task
}: Prisma.CodingTaskGetPayload<{ include: typeof WITH_RUNS }>): z.infer<typeof TaskView> {
  const latest = runs.at(-1)?.status ?? 'shipped';
  const { testsPassed = null, stoppedBy = null } = runs.findLast(({ status }) => status === 'shipped') ?? {};
  return {
    ...task,
    testsPassed,
    stoppedBy,
    requester: runs[0]?.requesterName ?? null,
    state: ACTIVE.includes(latest) ? latest : (task.prState ?? latest),
    costUsd: toUsd(runs.reduce((total, { cost }) => total + cost, 0)),
  };
}

function lineOf({ id, title, state, prNumber, testsPassed, costUsd }: z.infer<typeof TaskView>): string {
  const pull = prNumber ? `PR #${prNumber}, ` : '';
  const tests = testsPassed === false ? ', tests failed' : '';
  return `Task ${id}: ${title} (${pull}${state.replace('_', ' ')}${tests}, ${formatUsd(costUsd)})`;
}

export const LISTINGS: Operation[] = [
  defineOperation({
    name: 'coding.tasks',
    description: 'List the latest coding tasks',
    input: PageQuery.extend({
      cursor: z
        .string()
        .regex(/^\d{1,9}$/)
        .optional(),
    }),
    output: paged(TaskView),
    access: {},
    admin: 'GET coding/tasks',
    command: { name: 'tasks', parse: () => ({ limit: CHAT_LIMIT }) },
    run: async ({ cursor, limit }, { db, in: place }) => {
      const tasks = await db.codingTask.findMany({
        where: { chatId: place?.chatId, ...(cursor && { id: { lt: Number(cursor) } }) },
        include: WITH_RUNS,
        orderBy: { id: 'desc' },
        take: limit + 1,
      });
      return pageOf(tasks.map(viewOf), limit, ({ id }) => String(id));
    },
    render: ({ items }) => items.map(lineOf).join('\n') || 'No tasks here yet. Start one with /spawn <task>.',
  }),
  defineOperation({
    name: 'coding.task',
    description: 'Show a coding task, with the cost and log of each run',
    input: z.object({ id: z.coerce.number().int().min(1).max(999_999_999) }),
    output: TaskView.extend({ runs: z.array(RunView) }),
    access: { role: 'owner' },
    admin: 'GET coding/tasks/:id',
    run: async ({ id }, { db }) => {
      const task = await db.codingTask.findUnique({
        where: { id },
        include: { runs: { omit: { bundle: true }, orderBy: { id: 'asc' } } },
      });
      if (!task) throw new Refusal('There is no such task.', 'not_found');
      return { ...viewOf(task), runs: task.runs.map((run) => ({ ...run, costUsd: toUsd(run.cost) })) };
    },
  }),
];
