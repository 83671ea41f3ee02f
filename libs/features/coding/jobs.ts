import { z } from 'zod';
import { defineJob } from '#bus';

const host = 'devz-dispatcher';

/** Something to do with a task's pull request, and where to answer. */
export const PullRequestOrder = z.object({
  taskId: z.int(),
  /** The commit on the button that was tapped. */
  sha: z.string().optional(),
  /** The failing checks that the owner has agreed to merge past. */
  despite: z.array(z.string()).optional(),
  /** In epoch milliseconds. */
  givenAt: z.number().default(() => Date.now()),
  /** The chat has been told that this merge waits for checks. */
  isWaiting: z.boolean().optional(),
  /** The member whose share of the day pays for a review. */
  memberId: z.string().optional(),
  from: z.object({ bot: z.string(), chatId: z.int(), topic: z.int() }),
});
export type PullRequestOrder = z.infer<typeof PullRequestOrder>;

/** The orders on one pull request are carried out one at a time. */
export const laneFor = ({ taskId }: PullRequestOrder) => `coding/${taskId}`;

export const RUN = defineJob({ name: 'coding.run', host, payload: z.object({ runId: z.uuid() }) });
export const REVIEW = defineJob({ name: 'coding.review', host, payload: PullRequestOrder });
/** Sees to it that a review whose summary was kept back is answered without one. */
export const REVIEW_SENT = defineJob({
  name: 'coding.review-sent',
  host,
  payload: z.object({ order: PullRequestOrder, postKey: z.string() }),
});
export const MERGE = defineJob({ name: 'coding.merge', host, payload: PullRequestOrder });
/** Gives a MERGE again when it is due. It waits outside the lane, so that it holds up no review or clawback. */
export const MERGE_LATER = defineJob({ name: 'coding.merge-later', host, payload: PullRequestOrder });
export const CLAWBACK = defineJob({ name: 'coding.clawback', host, payload: PullRequestOrder });
export const WATCH = defineJob({ name: 'coding.watch', host, payload: z.object({}) });
export const CONFLICTS = defineJob({ name: 'coding.conflicts', host, payload: z.object({ repo: z.string() }) });
