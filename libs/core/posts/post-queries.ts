// What other folders may ask about stored posts.
import { allOf, holdsWord, type Post, type PostStatus, Prisma, searchWords, type Tx } from '#db';
import { Content } from './messages.js';

export type StoredPost = Omit<Post, 'content'> & { content: Content };

/** `edit_failed`: it was sent, and still shows what a correction or retraction should have replaced. */
export type ShownStatus = PostStatus | 'edit_failed';

export const parsePost = (row: Post): StoredPost => ({ ...row, content: Content.parse(row.content) });

const select = async (tx: Tx, query: Pick<Prisma.PostFindManyArgs, 'where' | 'orderBy' | 'take'>) =>
  (await tx.post.findMany(query)).map(parsePost);

export async function findPost(tx: Tx, by: { id: string } | { key: string }): Promise<StoredPost | null> {
  const row = await tx.post.findUnique({ where: by });
  return row && parsePost(row);
}

/** Those of these posts that exist. */
export function findPosts(tx: Tx, by: { ids: string[] } | { keys: string[] }): Promise<StoredPost[]> {
  return select(tx, { where: 'ids' in by ? { id: { in: by.ids } } : { key: { in: by.keys } } });
}

export async function getPost(tx: Tx, id: string): Promise<StoredPost> {
  return parsePost(await tx.post.findUniqueOrThrow({ where: { id } }));
}

export const isOnItsWay = ({ status }: Pick<Post, 'status'>): boolean =>
  ['checking', 'queued', 'sending'].includes(status);

/** A sent post has a reason only when its latest edit failed. */
export const shownStatusOf = ({ status, reason }: StoredPost): ShownStatus =>
  status === 'sent' && reason !== null ? 'edit_failed' : status;

function withStatus(status: ShownStatus): Prisma.Sql {
  if (status === 'edit_failed') return Prisma.sql`status = 'sent' AND reason IS NOT NULL`;
  if (status === 'sent') return Prisma.sql`status = 'sent' AND reason IS NULL`;
  return Prisma.sql`status = ${status}::"PostStatus"`;
}

interface Page {
  bot?: string;
  cursor?: string;
  take: number;
}

/** Newest first. */
export async function listPosts(
  tx: Tx,
  { bot, status, search, cursor, take }: Page & { status?: ShownStatus; search?: string },
): Promise<StoredPost[]> {
  const where = allOf(
    bot && Prisma.sql`bot = ${bot}`,
    status && withStatus(status),
    cursor && Prisma.sql`id < ${cursor}::uuid`,
    ...searchWords(search).map((word) => holdsWord(word)),
  );
  // The search index leaves out the posts that are on their way, so those are read separately.
  const onItsWay = Prisma.sql`status IN ('checking', 'queued', 'sending')`;
  const newest = Prisma.sql`ORDER BY id DESC LIMIT ${take}`;
  const rows = await tx.$queryRaw<Post[]>`
    (SELECT * FROM "Post" WHERE ${where} AND NOT ${onItsWay} ${newest}) UNION ALL
    (SELECT * FROM "Post" WHERE ${where} AND ${onItsWay} ${newest}) ${newest}`;
  return rows.map(parsePost);
}

/** Newest first. */
export function postsSentTo(tx: Tx, { chatId, bot, cursor, take }: Page & { chatId: number }) {
  return select(tx, { where: { chatId, bot, status: 'sent', id: { lt: cursor } }, orderBy: { id: 'desc' }, take });
}

/** Newest first. */
export function sentPostsAmong(tx: Tx, ids: string[]) {
  return select(tx, { where: { id: { in: ids }, status: 'sent' }, orderBy: { id: 'desc' } });
}

/** Oldest first. */
export function postsSentSince(tx: Tx, bot: string, since: Date) {
  return select(tx, { where: { bot, createdAt: { gt: since }, status: 'sent' }, orderBy: { id: 'asc' } });
}

/** The newest of a bot's posts whose keys start with `keyPrefix`. */
export function latestInSeries(tx: Tx, { bot, keyPrefix, take }: { bot: string; keyPrefix: string; take: number }) {
  return select(tx, { where: { bot, key: { startsWith: keyPrefix } }, orderBy: { id: 'desc' }, take });
}

/** Oldest first. */
export function postsOfTurn(tx: Tx, turnId: string) {
  return select(tx, { where: { turnId }, orderBy: { id: 'asc' } });
}

/** The answers to turns that go out only if somebody approves or resends them. */
export function parkedAnswers(tx: Tx) {
  return select(tx, { where: { turnId: { not: null }, status: { in: ['awaiting_approval', 'failed', 'unknown'] } } });
}

export async function postIdsAwaitingApproval(tx: Tx): Promise<string[]> {
  const rows = await tx.post.findMany({ where: { status: 'awaiting_approval' }, select: { id: true } });
  return rows.map(({ id }) => id);
}

export function countSent(
  tx: Tx,
  { bot, since, exceptChats }: { bot: string; since: Date; exceptChats: number[] },
): Promise<number> {
  return tx.post.count({ where: { bot, createdAt: { gte: since }, status: 'sent', chatId: { notIn: exceptChats } } });
}

export function countUndelivered(tx: Tx, bots: string[], since: Date): Promise<number> {
  return tx.post.count({
    where: { bot: { in: bots }, createdAt: { gt: since }, status: { in: ['unknown', 'failed'] } },
  });
}
