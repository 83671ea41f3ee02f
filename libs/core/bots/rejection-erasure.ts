// A rejection keeps the drafts that the guardrail turned down. Each function returns when the affected ones were made.
import type { Tx } from '#db';

export function deleteRejectionsOf(tx: Tx, userId: string): Promise<{ at: Date }[]> {
  return tx.$queryRaw`DELETE FROM "Rejection" WHERE "userId" = ${userId} RETURNING at`;
}

export function blankRejections(tx: Tx, postIds: string[]): Promise<{ at: Date }[]> {
  return tx.$queryRaw`UPDATE "Rejection" SET drafts = '{}', reason = '' WHERE "postId" = ANY (${postIds}::uuid[]) RETURNING at`;
}
