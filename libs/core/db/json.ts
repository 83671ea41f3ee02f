import { Prisma } from './generated/client.js';

const UNSTORABLE = /\\u(?:0000|d[89a-f])/;

/** JSON that Postgres accepts: it refuses NUL and half a surrogate pair, which anyone can put in a message. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!UNSTORABLE.test(json)) return json;
  return JSON.stringify(value, (_, part: unknown) =>
    typeof part === 'string' ? part.toWellFormed().replaceAll('\0', '') : part,
  );
}

/** A value for one of Prisma's Json columns. */
export function asJson(value: unknown): Prisma.InputJsonValue {
  return JSON.parse(toJson(value)) as Prisma.InputJsonValue;
}

/** A `jsonb` parameter for `$queryRaw` or `$executeRaw`. One such parameter can carry any number of rows. */
export function jsonb(value: unknown): Prisma.Sql {
  return Prisma.sql`${toJson(value)}::jsonb`;
}
