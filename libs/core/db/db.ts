import { setFlagsFromString } from 'node:v8';
import { PrismaPg } from '@prisma/adapter-pg';
import pLimit from 'p-limit';
import type { z } from 'zod';
import { describeError } from '#errors';
import { pause } from '#time';
import { Pool } from './connection.js';
import { type Prisma, PrismaClient } from './generated/client.js';
import { toJson } from './json.js';
import { isDatabaseOutage, StatementFailed } from './outage.js';
import type { Statement } from './statement.js';

// Prisma's query compiler is WebAssembly, and its plans are cached. Optimising it costs a second of CPU and 90 MiB at start.
setFlagsFromString('--liftoff-only');

const OUTAGE_RETRY_MS = 500;
const POOL_SIZE = 10;
const TRANSACTION_MS = 30_000;

/** The database, or an open transaction on it. */
export type Tx = Prisma.TransactionClient;

/** The names of prepared statements, by their SQL. Only `Db.batch` prepares any, so their number stays small. */
const statementNames = new Map<string, string>();

/** A statement without a name is not kept by the server. */
const nameOf = (sql: string, pool: Pool) => (pool.canPrepare && statementNames.get(sql)) || '';

export class Db extends PrismaClient {
  private readonly afterCommits = new WeakMap<Tx, (() => void)[]>();
  /** Transactions may use only half of the pool, because an open one may be waiting for a batched statement. */
  private readonly inTurn = pLimit(POOL_SIZE / 2);

  private readonly pool: Pool;

  constructor(url: string) {
    const pool = new Pool(url, POOL_SIZE);
    super({ adapter: new PrismaPg(pool, { statementNameGenerator: ({ sql }) => nameOf(sql, pool) }) });
    this.pool = pool;
  }

  async close(): Promise<void> {
    await this.$disconnect();
    await this.pool.end();
  }

  /** Runs `work` in a transaction: the given one if it is open, otherwise a new one. */
  async transact<Result>(work: (tx: Tx) => Promise<Result>, within?: Tx, timeout = TRANSACTION_MS): Promise<Result> {
    if (within && this.afterCommits.has(within)) return work(within);
    const effects: (() => void)[] = [];
    const result = await this.inTurn(() =>
      this.$transaction(
        (tx) => {
          this.afterCommits.set(tx, effects);
          return work(tx);
        },
        { maxWait: TRANSACTION_MS, timeout },
      ),
    );
    for (const effect of effects) effect();
    return result;
  }

  /** Runs `effect` once `tx` has committed, which is at once if it is no transaction. */
  afterCommit(tx: Tx, effect: () => void): void {
    const effects = this.afterCommits.get(tx);
    if (effects) effects.push(effect);
    else effect();
  }

  /**
   * Retries a write until the database is back. Use it to record something that cannot be done again, such as a paid
   * call.
   */
  async persist<Result>(write: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    for (;;) {
      try {
        return await write();
      } catch (error) {
        if (!isDatabaseOutage(error) || signal?.aborted) throw error;
        await pause(OUTAGE_RETRY_MS);
      }
    }
  }

  /** Runs a statement that `defineStatement` declared. */
  async run<Input extends z.ZodType, Row extends z.ZodType>(
    statement: Statement<Input, Row>,
    input: z.input<Input>,
    tx: Tx = this,
  ): Promise<z.output<Row>[]> {
    const rows = await this.batch(statement.sql, statement.input.parse(input), tx);
    return rows.map((row) => statement.row.parse(row));
  }

  /**
   * Runs a prepared statement whose one parameter, `$1`, is `input` as JSON. The text must be a constant.
   * Nothing checks the input or the rows, so lint allows this only in the bus and the ledger.
   */
  async batch<Row>(sql: string, input: unknown, tx: Tx = this): Promise<Row[]> {
    if (!statementNames.has(sql)) statementNames.set(sql, `batch_${statementNames.size}`);
    if (tx !== this) return tx.$queryRawUnsafe<Row[]>(sql, toJson(input));
    // A reply takes some thirty of these, one after another, and Prisma's own steps add a fifth to its CPU time.
    try {
      const result = await this.pool.query({ name: nameOf(sql, this.pool), text: sql, values: [toJson(input)] });
      return result.rows as Row[];
    } catch (cause) {
      throw new StatementFailed(describeError(cause), { cause });
    }
  }
}
