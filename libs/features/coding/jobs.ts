import { z } from 'zod';
import { defineJob } from '#bus';

const host = 'devz-dispatcher';

/** A request to review, merge or revert a task's pull request, and where to answer it. */
export const PullRequestOrder = z.object({
  taskId: z.int(),
  /** The commit on the button that was tapped. */
  sha: z.string().optional(),
  /** The failing checks that the owner has agreed to merge past. */
  despite: z.array(z.string()).optional(),
  /** When it was requested, in epoch milliseconds. */
  givenAt: z.number().default(() => Date.now()),
  /** The chat has been told that this merge waits for checks. */
  isWaiting: z.boolean().optional(),
  /** The member whose daily share of the budget pays for a review. */
  memberId: z.string().optional(),
  from: z.object({ bot: z.string(), chatId: z.int(), topic: z.int() }),
});
export type PullRequestOrder = z.infer<typeof PullRequestOrder>;

/** Requests about one pull request run one at a time. */
export const laneFor = ({ taskId }: PullRequestOrder) => `coding/${taskId}`;

export const RUN = defineJob({ name: 'coding.run', host, payload: z.object({ runId: z.uuid() }) });
export const REVIEW = defineJob({ name: 'coding.review', host, payload: PullRequestOrder });
/** Follows up a review. If the guardrail blocked its summary, the review is sent again without one. */
export const REVIEW_SENT = defineJob({
  name: 'coding.review-sent',
  host,
  payload: z.object({ order: PullRequestOrder, postKey: z.string() }),
});
export const MERGE = defineJob({ name: 'coding.merge', host, payload: PullRequestOrder });
/** Queues a MERGE again after a delay. It has no lane, so that reviews and clawbacks can run while it waits. */
export const MERGE_LATER = defineJob({ name: 'coding.merge-later', host, payload: PullRequestOrder });
export const CLAWBACK = defineJob({ name: 'coding.clawback', host, payload: PullRequestOrder });
export const WATCH = defineJob({ name: 'coding.watch', host, payload: z.object({}) });
export const CONFLICTS = defineJob({ name: 'coding.conflicts', host, payload: z.object({ repo: z.string() }) });
