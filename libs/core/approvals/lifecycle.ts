import { Injectable } from '@nestjs/common';
import type { ErasedTurns, Lifecycle, Restoration, Tx } from '#db';
import { expirePosts } from '#posts';
import { WAITS_FOR_DECISION } from './approval-queries.js';
import { Approvals } from './approvals.js';
import { cardsOfTurns } from './turn-cards.js';

@Injectable()
export class ApprovalsLifecycle implements Lifecycle {
  constructor(private readonly approvals: Approvals) {}

  async eraseTurns(tx: Tx, { ids }: ErasedTurns): Promise<void> {
    const cards = await cardsOfTurns(tx, ids);
    await this.approvals.erase(
      tx,
      cards.map(({ id }) => id),
    );
  }

  /** Posts expire here, because the card of an approval that still waits must be kept however old it is. */
  async expire(tx: Tx, cutoff: Date): Promise<void> {
    const waiting = await tx.approval.findMany({ where: { status: WAITS_FOR_DECISION }, select: { cardIds: true } });
    await expirePosts(tx, cutoff, { except: waiting.flatMap(({ cardIds }) => cardIds) });
  }

  /** An approval that was decided after the backup gets that decision, so that its action does not run again. */
  async afterRestore(tx: Tx, { knowsHistory, reason }: Restoration): Promise<number> {
    if (knowsHistory)
      await tx.$executeRaw`
        WITH decided AS (
          UPDATE "Approval" a SET status = later.status::text::"ApprovalStatus", "decidedBy" = later."decidedBy",
            result = later.result, payload = later.payload, title = later.title, body = later.body, revision = later.revision,
            "mayBeDecided" = later."mayBeDecided"
          FROM fleet_replaced."Approval" later
          WHERE later.id = a.id AND a.status IN ('pending', 'approved', 'failed') RETURNING a.id)
        INSERT INTO "ApprovalEvent" ("approvalId", event, "actorId", "actorName", via, note, before, after, at)
        SELECT "approvalId", event, "actorId", "actorName", via, note, before, after, at FROM fleet_replaced."ApprovalEvent" later
        WHERE "approvalId" IN (SELECT id FROM decided)
          AND at > (SELECT coalesce(max(at), '-infinity') FROM "ApprovalEvent" WHERE "approvalId" = later."approvalId")
        ORDER BY id`;
    else await this.doubtOpenCards(tx);
    return tx.$executeRaw`
      WITH doubtful AS (UPDATE "Approval" SET status = 'failed', result = ${reason} WHERE status = 'approved' RETURNING id)
      INSERT INTO "ApprovalEvent" ("approvalId", event, "actorName", via, note)
      SELECT id, 'fail', 'the fleet', 'restore', ${reason} FROM doubtful`;
  }

  /**
   * Sets the revision to the approval's age in seconds, which is higher than any that an edit or an earlier restore
   * has used.
   */
  private async doubtOpenCards(tx: Tx): Promise<void> {
    await tx.$executeRaw`
      UPDATE "Approval" SET "mayBeDecided" = true,
        revision = greatest(revision, extract(epoch FROM now() - "createdAt")::int) + 1
      WHERE status IN ('pending', 'approved', 'failed')`;
  }
}
