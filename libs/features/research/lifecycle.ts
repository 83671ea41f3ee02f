import { Injectable } from '@nestjs/common';
import { Approvals, approvalsAbout } from '#approvals';
import { eraseJobsAbout } from '#bus';
import type { Forgotten, Lifecycle, Member, Prisma, Restoration, Tx } from '#db';
import { eraseResponsesAbout } from '#models';
import { blankMatchingPosts } from '#posts';

const NO_WORDING = { subject: '', title: null, report: null, error: null, askerId: null, askerName: 'a member' };

@Injectable()
export class ResearchLifecycle implements Lifecycle {
  constructor(private readonly approvals: Approvals) {}

  async forget(tx: Tx, { userId }: Member): Promise<Forgotten> {
    const published = await this.erase(tx, { askerId: userId });
    return published > 0 ? { kept: 'Research that has reached the repository stays there.' } : {};
  }

  async expire(tx: Tx, cutoff: Date): Promise<void> {
    await this.erase(tx, { status: 'declined', createdAt: { lt: cutoff } });
  }

  /**
   * If a request was decided after the backup was taken, copies its result from the database that is being replaced.
   */
  async afterRestore(tx: Tx, { knowsHistory, reason }: Restoration): Promise<void> {
    if (!knowsHistory) return;
    await tx.$executeRaw`
      UPDATE "ResearchRun" r SET (number, path, branch, title, report, sources, "pullUrl") =
          (later.number, later.path, later.branch, later.title, later.report, later.sources, later."pullUrl"),
        status = (CASE WHEN later.status::text IN ('done', 'declined') THEN later.status::text ELSE 'failed' END)::"ResearchStatus",
        error = CASE WHEN later.status::text IN ('done', 'declined', 'failed') THEN later.error ELSE ${reason} END
      FROM fleet_replaced."ResearchRun" later
      WHERE later.id = r.id AND r.status IN ('requested', 'proposed') AND later.status::text <> r.status::text`;
  }

  /**
   * Erases runs. One with a pull request keeps its row, so that its document's number stays taken. Returns how many
   * were kept.
   */
  private async erase(tx: Tx, where: Prisma.ResearchRunWhereInput): Promise<number> {
    const ids = (await tx.researchRun.findMany({ where, select: { id: true } })).map(({ id }) => id);
    if (ids.length === 0) return 0;
    const cards = await approvalsAbout(tx, { kindPrefix: 'research.', field: 'id', ids });
    await this.approvals.erase(
      tx,
      cards.map(({ id }) => id),
    );
    await eraseJobsAbout(tx, ids);
    await eraseResponsesAbout(tx, ids);
    await blankMatchingPosts(
      tx,
      ids.map((id) => ({ keyPrefix: `research:${id}:` })),
    );
    await tx.researchRun.deleteMany({ where: { id: { in: ids }, pullUrl: null } });
    return (await tx.researchRun.updateMany({ where: { id: { in: ids } }, data: NO_WORDING })).count;
  }
}
