/** Prisma's codes for a server that is away or busy, and Postgres's for a shutdown, an overload or a lost race. */
const CODES =
  /\b(?:P1001|P1002|P1008|P1017|P2024|P2028|P2034|08\d{3}|53\d{3}|57P0[1-3]|40001|40P01|ECONN\w+|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH)\b/;
const WORDS =
  /can't reach database|connection (?:terminated|error)|closed the connection|database system is|terminating connection|timeout exceeded when trying to connect|query read timeout/i;

/** Marks an error as the database's, when the statement did not go through Prisma. */
export class StatementFailed extends Error {}

export function isDatabaseOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { code, meta, cause } = error as { code?: unknown; meta?: unknown; cause?: unknown };
  if (WORDS.test(error.message)) return true;
  if (error instanceof StatementFailed) return CODES.test(String((cause as { code?: unknown }).code));
  return /^(?:PrismaClient|DriverAdapter)/.test(error.name) && CODES.test(JSON.stringify([code, meta, cause]));
}
