// Finds the turns that forgetting a member, retention or a restore has to erase.
import type { Turn, Tx } from '#db';

const TURNS_AT_ONCE = 2000;

export type TurnMessage = Pick<Turn, 'id' | 'chatId' | 'userId' | 'quotedId' | 'text' | 'forwarded'>;

const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id);

/** A member's turns up to `lastId`, except those between `askedIn` and `lastId` that still wait for an answer. */
export function turnsToForget(tx: Tx, userId: string, { lastId, askedIn }: { lastId: string; askedIn: string }) {
  const OR = [{ id: lastId }, { id: { lte: askedIn } }, { outcome: { not: 'pending' } }];
  return tx.turn.findMany({
    where: { userId, id: { lte: lastId }, OR },
    select: { id: true, text: true, userName: true },
  });
}

/** The ids of the people who replied to this member's messages when addressing a bot. */
export async function peopleWhoQuoted(tx: Tx, userId: string): Promise<string[]> {
  return (await tx.turn.groupBy({ by: ['userId'], where: { quotedId: userId } })).map((turn) => turn.userId);
}

/** In pages, oldest first: all forwarded turns, and the turns of `alsoChats` and of each chat where the member wrote or was quoted. */
export async function* turnsAround(tx: Tx, userId: string, alsoChats: number[]): AsyncGenerator<TurnMessage[]> {
  const own = await tx.turn.groupBy({ by: ['chatId'], where: { OR: [{ userId }, { quotedId: userId }] } });
  const chatIds = [...own.map(({ chatId }) => chatId), ...alsoChats];
  for (let after = '00000000-0000-0000-0000-000000000000'; ;) {
    const page = await tx.$queryRaw<TurnMessage[]>`
      SELECT id, "chatId", "userId", "quotedId", text, forwarded FROM "Turn"
      WHERE id > ${after}::uuid AND (forwarded OR "chatId" = ANY (${chatIds}::int[])) ORDER BY id LIMIT ${TURNS_AT_ONCE}`;
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = last.id;
  }
}

/** What the bots wrote in each of these turns: the reply, and the trace's drafts and reasons. */
export function botTextsInTurns(tx: Tx, ids: string[]): Promise<{ turnId: string; texts: string[] }[]> {
  return tx.$queryRaw`
    SELECT id AS "turnId", jsonb_path_query_array(
      jsonb_build_array(reply, jsonb_path_query_array(trace, '$[*].drafts'), jsonb_path_query_array(trace, '$[*].reason')),
      'strict $.** ? (@.type() == "string")') AS texts
    FROM "Turn" WHERE id = ANY (${ids}::uuid[])`;
}

/** In each chat that has one of these turns, the ids of all turns from the first of them on. */
export async function turnsFromFirstOf(tx: Tx, ids: string[]): Promise<string[]> {
  return idsOf(
    await tx.$queryRaw`
      SELECT t.id FROM "Turn" t JOIN (
        SELECT "chatId", min("createdAt") AS first FROM "Turn" WHERE id = ANY (${ids}::uuid[]) GROUP BY 1) own USING ("chatId")
      WHERE t."createdAt" >= first`,
  );
}

export async function redactMessage(tx: Tx, id: string, text: string): Promise<void> {
  await tx.turn.update({ where: { id }, data: { text } });
}

/** Returns the turn's author, and keeps the turn from being erased until `tx` ends. Undefined if it is gone already. */
export async function guardFromErasure(tx: Tx, id: string) {
  const [turn] = await tx.$queryRaw<Pick<Turn, 'userId' | 'userName' | 'chatId'>[]>`
    SELECT "userId", "userName", "chatId" FROM "Turn" WHERE id = ${id}::uuid FOR KEY SHARE`;
  return turn;
}

export async function turnsOlderThan(tx: Tx, cutoff: Date, take: number): Promise<string[]> {
  return idsOf(await tx.turn.findMany({ where: { createdAt: { lt: cutoff } }, select: { id: true }, take }));
}

export async function erasedTurnsAmong(tx: Tx, ids: string[]): Promise<string[]> {
  return idsOf(
    await tx.$queryRaw`
      SELECT id FROM unnest(${ids}::uuid[]) AS given(id) WHERE NOT EXISTS (SELECT FROM "Turn" t WHERE t.id = given.id)`,
  );
}

/** During a restore: the turns that the backup has, and the replaced database no longer had. */
export async function turnsErasedSinceBackup(tx: Tx): Promise<string[]> {
  return idsOf(await tx.$queryRaw`SELECT id FROM "Turn" EXCEPT SELECT id FROM fleet_replaced."Turn"`);
}
