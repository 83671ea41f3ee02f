// SQL for the owner's search boxes. `search_fold` and `search_pattern` are defined in the migration search_and_audit.
import { Prisma } from './generated/client.js';

/** Each word is searched for separately, so that their order does not matter. */
export const searchWords = (query = ''): string[] => [...new Set(query.split(/,?\s+/).filter(Boolean))];

/** Whether folded text holds the word, whatever its capitals and accents. By default, the table's `search` column. */
export function holdsWord(word: string, folded = Prisma.sql`search`): Prisma.Sql {
  return Prisma.sql`${folded} LIKE search_pattern(${word})`;
}

/** Joins conditions with AND, and skips the filters that were not set. */
export function allOf(...conditions: (Prisma.Sql | undefined | '' | 0)[]): Prisma.Sql {
  const given = conditions.flatMap((condition) => (condition ? [Prisma.sql`(${condition})`] : []));
  return given.length > 0 ? Prisma.join(given, ' AND ') : Prisma.sql`true`;
}
