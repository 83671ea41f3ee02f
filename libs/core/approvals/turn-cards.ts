// An approval belongs to a turn when its payload holds that turn's post or update.
import { Prisma, type Tx } from '#db';

const TURN_ID = Prisma.sql`jsonb_path_query_first(payload, '$.*.turnId') #>> '{}'`;

/** The approvals of these turns, each with the words on its card. */
export function cardsOfTurns(tx: Tx, turnIds: string[]): Promise<{ id: string; turnId: string; texts: string[] }[]> {
  return tx.$queryRaw`
    SELECT id, ${TURN_ID} AS "turnId", ARRAY[title, body] AS texts FROM "Approval" WHERE ${TURN_ID} = ANY (${turnIds})`;
}
