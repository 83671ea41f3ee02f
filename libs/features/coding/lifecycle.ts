import { Injectable } from '@nestjs/common';
import { Approvals, closedApprovalsAmong } from '#approvals';
import type { Forgotten, Lifecycle, Member, Restoration, Tx } from '#db';
import { eraseResponsesAbout } from '#models';
import { blankMatchingPosts } from '#posts';
import { CodingRuns } from './coding-runs.js';

const GONE = '[forgotten]';

@Injectable()
export class CodingLifecycle implements Lifecycle {
  constructor(
    private readonly approvals: Approvals,
    private readonly runs: CodingRuns,
  ) {}

  /** Erases the member's words, but keeps the rows for their costs and pull requests. */
  async forget(tx: Tx, { userId }: Member): Promise<Forgotten> {
    const where = { requesterId: userId };
    const runs = await tx.codingRun.findMany({ where, select: { id: true, approvalId: true } });
    if (runs.length === 0) return {};
    const ids = runs.map(({ id }) => id);
    const tasks = await tx.codingTask.findMany({ where: { runs: { some: where } } });
    const taskIds = tasks.map(({ id }) => id);

    // A task's title and branch come from its first request. Keep the branch name only while GitHub may still need it.
    await tx.$executeRaw`
      UPDATE "CodingTask" t SET title = ${GONE}, branch = CASE
          WHEN "prState" = 'open' OR EXISTS (SELECT FROM "CodingRun" WHERE "taskId" = t.id AND status = 'publishing') THEN branch
          ELSE 'forgotten/' || id END
      WHERE id = ANY (${taskIds}::int[])
        AND (SELECT "requesterId" FROM "CodingRun" WHERE "taskId" = t.id ORDER BY id LIMIT 1) = ${userId}`;
    await blankMatchingPosts(tx, [
      ...taskIds.map((id) => ({ replyInput: { field: 'taskId', value: id } })),
      ...tasks.map(({ chatId, title }) => ({ chatId, textContains: `: ${title}` })),
      ...taskIds.map((id) => ({ keyPrefix: `coding/${id}/` })),
      ...ids.map((id) => ({ keyContains: id })),
    ]);
    for (const run of await this.runs.active(tx, where)) await this.runs.cancel(tx, run, 'its requester');
    await this.approvals.erase(
      tx,
      runs.flatMap(({ approvalId }) => approvalId ?? []),
    );
    await eraseResponsesAbout(tx, [...ids, ...taskIds.map((id) => `coding/${id}/`)]);
    await tx.codingRun.updateMany({
      where,
      data: {
        request: GONE,
        note: GONE,
        summary: null,
        log: [],
        approvalId: null,
        requesterId: '',
        requesterName: 'a member',
      },
    });
    const pulls = await tx.codingTask.count({ where: { id: { in: taskIds }, prNumber: { not: null } } });
    return pulls > 0 ? { kept: 'Your pull requests stay on GitHub.' } : {};
  }

  /** Ends runs whose approval was decided after the backup was taken. They would otherwise wait for ever. */
  async afterRestore(tx: Tx, { reason }: Restoration): Promise<void> {
    const waiting = await tx.codingRun.findMany({
      where: { status: 'awaiting_approval' },
      select: { approvalId: true },
    });
    const closed = await closedApprovalsAmong(
      tx,
      waiting.flatMap(({ approvalId }) => approvalId ?? []),
    );
    await tx.codingRun.updateMany({
      where: { status: 'awaiting_approval', approvalId: { in: closed } },
      data: { status: 'failed', note: reason, bundle: null },
    });
  }
}
