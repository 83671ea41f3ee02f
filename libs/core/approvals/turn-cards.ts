// An approval belongs to a turn when its payload holds that turn's post or update.
import { Prisma, type Tx } from '#db';

const TURN_ID = Prisma.sql`jsonb_path_query_first(payload, '$.*.turnId') #>> '{}'`;

/** The approvals of these turns, each with the words that its card has or had. */
export function cardsOfTurns(tx: Tx, turnIds: string[]): Promise<{ id: string; turnId: string; texts: string[] }[]> {
  return tx.$queryRaw`
    SELECT id, ${TURN_ID} AS "turnId",
      ARRAY[title, body] || ARRAY(SELECT before FROM "ApprovalEvent" WHERE "approvalId" = a.id AND before IS NOT NULL) AS texts
    FROM "Approval" a WHERE ${TURN_ID} = ANY (${turnIds})`;
}
