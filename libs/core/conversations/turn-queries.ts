// What other folders may ask about stored turns.
import { z } from 'zod';
import { allOf, firstIdAt, holdsWord, Prisma, searchWords, type Turn, type Tx } from '#db';
import type { TurnOutcome } from './trace.js';

const TURNS_AT_ONCE = 2000;

const StoredStep = z.object({
  stage: z.string(),
  verdict: z.string(),
  reason: z.string().optional(),
  ms: z.number(),
  costUsd: z.number(),
  drafts: z.array(z.string()).optional(),
  at: z.string(),
});
export const Trace = z.array(StoredStep);

export const stepsOf = (turn: Turn) => Trace.parse(turn.trace);

export interface TurnFilter {
  bot?: string;
  chatId?: number;
  outcome?: TurnOutcome;
  /** Words that must all be in the message or in its author's names, or be their id. */
  search?: string;
  cursor?: string;
  take: number;
}

function mentioning(word: string): Prisma.Sql {
  return /\d/.test(word) ? Prisma.sql`${holdsWord(word)} OR "userId" = ${word}` : holdsWord(word);
}

/** Newest first. */
export function listTurns(tx: Tx, { bot, chatId, outcome, search, cursor, take }: TurnFilter): Promise<Turn[]> {
  const where = allOf(
    bot && Prisma.sql`bot = ${bot}`,
    chatId && Prisma.sql`"chatId" = ${chatId}::int`,
    outcome && Prisma.sql`outcome = ${outcome}`,
    cursor && Prisma.sql`id < ${cursor}::uuid`,
    ...searchWords(search).map(mentioning),
  );
  return tx.$queryRaw`SELECT * FROM "Turn" WHERE ${where} ORDER BY id DESC LIMIT ${take}`;
}

/** SQL for the surname on the latest stored turn of the person whose id is `userId`. */
export function latestSurname(userId: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(SELECT t.surname FROM "Turn" t WHERE t."userId" = ${userId} ORDER BY t.id DESC LIMIT 1)`;
}

export const findTurn = (tx: Tx, id: string): Promise<Turn | null> => tx.turn.findUnique({ where: { id } });

/** Those of these turns that still exist, by id. There may be more ids than Prisma can bind. */
export async function turnsById(tx: Tx, ids: string[]): Promise<Map<string, Turn>> {
  const turns = await tx.$queryRaw<Turn[]>`SELECT * FROM "Turn" WHERE id = ANY (${ids}::uuid[])`;
  return new Map(turns.map((turn) => [turn.id, turn]));
}

/** The person who last wrote with this id or @username. */
export function lastSeen(tx: Tx, person: { userId: string } | { handle: string }) {
  return tx.turn.findFirst({ where: person, orderBy: { id: 'desc' }, select: { userId: true, userName: true } });
}

export async function botsAddressedIn(tx: Tx, chatId: number): Promise<string[]> {
  return (await tx.turn.groupBy({ by: ['bot'], where: { chatId }, orderBy: { bot: 'asc' } })).map(({ bot }) => bot);
}

/** Every turn since then that has a reply, oldest first. */
export async function* answeredSince(tx: Tx, since: Date | undefined): AsyncGenerator<Omit<Turn, 'trace'>> {
  for (let after: string | undefined; ;) {
    const turns = await tx.turn.findMany({
      where: { id: { gt: after }, createdAt: { gte: since }, reply: { not: null } },
      omit: { trace: true },
      orderBy: { id: 'asc' },
      take: TURNS_AT_ONCE,
    });
    yield* turns;
    if (turns.length < TURNS_AT_ONCE) return;
    after = turns.at(-1)?.id;
  }
}

/** The replies that had one of these turns before them in their conversation. */
export function repliesAfter(tx: Tx, ids: string[]): Promise<{ id: string; reply: string }[]> {
  return tx.$queryRaw`
    SELECT later.id, later.reply FROM (
      SELECT DISTINCT ON ("chatId", bot, topic) "chatId", bot, topic, id
      FROM "Turn" WHERE id = ANY (${ids}::uuid[]) ORDER BY "chatId", bot, topic, id) earliest
    JOIN "Turn" later USING ("chatId", bot, topic) WHERE later.id > earliest.id AND later.reply IS NOT NULL`;
}

export async function countTurnsByOutcome(tx: Tx): Promise<{ bot: string; outcome: string; count: number }[]> {
  const groups = await tx.turn.groupBy({ by: ['bot', 'outcome'], _count: true });
  return groups.map(({ bot, outcome, _count: count }) => ({ bot, outcome, count }));
}

export function countRateLimited(tx: Tx, bot: string, since: Date): Promise<number> {
  return tx.turn.count({ where: { outcome: 'rate_limited', bot, id: { gte: firstIdAt(since) } } });
}
