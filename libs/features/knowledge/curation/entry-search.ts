// The stewards' search, which covers contributions in every status and their authors.
import type { z } from 'zod';
import { latestSurname } from '#conversations';
import { allOf, holdsWord, Prisma, searchWords, type Tx } from '#db';
import { type EntryPage, isQueue, numberIn, pageOfEntries } from '../entry.js';

const AUTHOR_NAMES = Prisma.sql`
  search_fold(concat_ws(' ', a.name, ${latestSurname(Prisma.sql`a."userId"`)}, '@' || a.handle))`;

/** `#4` is that entry alone. Any other word may be in the text, or be the entry's number, or name its author. */
async function matching(tx: Tx, word: string): Promise<Prisma.Sql> {
  const id = numberIn(word);
  if (id) return Prisma.sql`id = ${id}::int`;
  const authors = await tx.$queryRaw<{ id: number }[]>`
    SELECT id FROM "Author" a WHERE ${word} IN (a."userId", a.fid::text) OR ${holdsWord(word, AUTHOR_NAMES)}`;
  return Prisma.sql`${holdsWord(word)} OR id = ${numberIn(`#${word}`) ?? 0}::int
    OR "authorId" = ANY (${authors.map((author) => author.id)}::int[])`;
}

export async function searchEntries(tx: Tx, q: string, authorId: number | undefined, page: z.output<typeof EntryPage>) {
  const { status, cursor, limit } = page;
  const [beyond, order] = isQueue(status) ? ['>', 'ASC'] : ['<', 'DESC'];
  const where = allOf(
    status && Prisma.sql`status = ${status}::"EntryStatus"`,
    authorId && Prisma.sql`"authorId" = ${authorId}::int`,
    cursor && Prisma.sql`id ${Prisma.raw(beyond)} ${cursor}::int`,
    ...(await Promise.all(searchWords(q).map((word) => matching(tx, word)))),
  );
  const found = await tx.$queryRaw<{ id: number }[]>`
    SELECT id FROM "Entry" WHERE ${where} ORDER BY id ${Prisma.raw(order)} LIMIT ${limit + 1}`;
  return pageOfEntries(tx, { id: { in: found.map(({ id }) => id) } }, page);
}
