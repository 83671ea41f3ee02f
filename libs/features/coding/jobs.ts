import { z } from 'zod';
import { defineJob } from '#bus';

const host = 'devz-dispatcher';

/** Something to do with a task's pull request, and where to answer. */
const PullRequestOrder = z.object({
  taskId: z.int(),
  /** The commit on the button that was tapped. */
  sha: z.string().optional(),
  from: z.object({ bot: z.string(), chatId: z.int(), topic: z.int() }),
});
export type PullRequestOrder = z.infer<typeof PullRequestOrder>;

export const RUN = defineJob({ name: 'coding.run', host, payload: z.object({ runId: z.uuid() }) });
export const REVIEW = defineJob({ name: 'coding.review', host, payload: PullRequestOrder });
export const MERGE = defineJob({ name: 'coding.merge', host, payload: PullRequestOrder });
export const CLAWBACK = defineJob({ name: 'coding.clawback', host, payload: PullRequestOrder });
export const WATCH = defineJob({ name: 'coding.watch', host, payload: z.object({}) });
export const CONFLICTS = defineJob({ name: 'coding.conflicts', host, payload: z.object({ repo: z.string() }) });
