import type { z } from 'zod';

/**
 * A prepared statement for the path of an ordinary reply, where Prisma would be too slow. Everywhere else, use Prisma.
 * The SQL reads its input as JSON from `$1`. `Db.run` checks the input and every row against these schemas.
 */
export interface Statement<Input extends z.ZodType, Row extends z.ZodType> {
  input: Input;
  row: Row;
  sql: string;
}

export function defineStatement<Input extends z.ZodType, Row extends z.ZodType>(
  statement: Statement<Input, Row>,
): Statement<Input, Row> {
  return statement;
}
