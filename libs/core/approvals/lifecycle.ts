import { Injectable } from '@nestjs/common';
import type { ErasedTurns, Lifecycle, Restoration, Tx } from '#db';
import { Approvals } from './approvals.js';

@Injectable()
export class ApprovalsLifecycle implements Lifecycle {
  constructor(private readonly approvals: Approvals) {}

  /** A card belongs to a turn when its payload holds that turn's post or update. */
  async eraseTurns(tx: Tx, { ids }: ErasedTurns): Promise<void> {
    const cards = await tx.$queryRaw<{ id: string }[]>`
      SELECT id FROM "Approval" WHERE jsonb_path_query_first(payload, '$.*.turnId') #>> '{}' = ANY (${ids})`;
    await this.approvals.erase(
      tx,
      cards.map(({ id }) => id),
    );
  }

  /** A card that was decided since the backup takes that decision, and its action does not run again. */
  async afterRestore(tx: Tx, { knowsHistory, reason }: Restoration): Promise<number> {
    if (knowsHistory)
      await tx.$executeRaw`
        WITH decided AS (
          UPDATE "Approval" a SET status = later.status::text::"ApprovalStatus", "decidedBy" = later."decidedBy",
            result = later.result, payload = later.payload, title = later.title, body = later.body, revision = later.revision,
            "mayBeDecided" = later."mayBeDecided"
          FROM fleet_replaced."Approval" later
          WHERE later.id = a.id AND a.status IN ('pending', 'approved', 'failed') RETURNING a.id)
        INSERT INTO "ApprovalEvent" ("approvalId", event, "actorId", "actorName", via, note, at)
        SELECT "approvalId", event, "actorId", "actorName", via, note, at FROM fleet_replaced."ApprovalEvent" later
        WHERE "approvalId" IN (SELECT id FROM decided)
          AND at > (SELECT coalesce(max(at), '-infinity') FROM "ApprovalEvent" WHERE "approvalId" = later."approvalId")
        ORDER BY id`;
    else await this.doubtOpenCards(tx);
    return tx.$executeRaw`
      WITH doubtful AS (UPDATE "Approval" SET status = 'failed', result = ${reason} WHERE status = 'approved' RETURNING id)
      INSERT INTO "ApprovalEvent" ("approvalId", event, "actorName", via, note)
      SELECT id, 'fail', 'the fleet', 'restore', ${reason} FROM doubtful`;
  }

  /** The revision becomes the card's age in seconds, which puts it past any that edits or other restores have used. */
  private async doubtOpenCards(tx: Tx): Promise<void> {
    await tx.$executeRaw`
      UPDATE "Approval" SET "mayBeDecided" = true,
        revision = greatest(revision, extract(epoch FROM now() - "createdAt")::int) + 1
      WHERE status IN ('pending', 'approved', 'failed')`;
  }
}
