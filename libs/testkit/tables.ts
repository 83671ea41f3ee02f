import type { TestFleet } from './fleet.js';

/** Searches every table, so that one which is added later is not overlooked. */
export async function tablesHolding({ db }: TestFleet, words: string): Promise<string[]> {
  const tables = await db.$queryRaw<{ name: string }[]>`
    SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`;
  const holding: string[] = [];
  for (const { name } of tables) {
    const sql = `SELECT 1 AS one FROM "${name}" t WHERE t::text ILIKE $1`;
    if ((await db.$queryRawUnsafe<object[]>(sql, `%${words}%`)).length > 0) holding.push(name);
  }
  return holding;
}
