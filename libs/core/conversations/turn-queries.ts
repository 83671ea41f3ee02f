// What other folders may ask about stored turns.
import { z } from 'zod';
import { firstIdAt, type Prisma, type Turn, type Tx } from '#db';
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
  /** Words to find in the message or in its author's name. */
  search?: string;
  cursor?: string;
  take: number;
}

/** The trigram index needs three characters or the start of a word, so one or two letters match only a word's start. */
function mentioning(words: string): Prisma.TurnWhereInput[] {
  const literal = words.replace(/[\\%_]/g, '\\$&');
  const patterns = /^[a-z\d]{1,2}$/i.test(words)
    ? [{ startsWith: literal }, { contains: ` ${literal}` }]
    : [{ contains: literal }];
  return patterns.flatMap((pattern) => {
    const filter = { ...pattern, mode: 'insensitive' as const };
    return [{ text: filter }, { userName: filter }];
  });
}

/** Newest first. */
export function listTurns(tx: Tx, { bot, chatId, outcome, search, cursor, take }: TurnFilter): Promise<Turn[]> {
  const where = { bot, chatId, outcome, id: { lt: cursor }, OR: search ? mentioning(search) : undefined };
  return tx.turn.findMany({ where, orderBy: { id: 'desc' }, take });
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
