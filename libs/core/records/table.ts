import { type Db, jsonb, Prisma, type RecordRow, type Tx } from '#db';
import { Refusal } from '#errors';
import { type Collection, type Input, readValues, type Row, type Values } from './collection.js';
import { folded } from './names.js';
import { idIn } from './typed-fields.js';

export interface Query<Of extends Values = Values> {
  /** Every word must be somewhere in the record. "#12" finds the record with that id. */
  search?: string;
  where?: Partial<Of>;
  except?: Partial<Of>;
  open?: boolean;
  /** Bounds on the collection's `rank`. `from` is included, and `before` is not. */
  from?: string;
  before?: string;
  limit?: number;
  offset?: number;
}

export interface Found<Of extends Values = Values> {
  rows: Row<Of>[];
  /** How many match, on all pages. */
  total: number;
}

export interface RecordChange<Of extends Values = Values> {
  bot: string;
  collection: Collection<Of>;
  id: number;
  /** The version after the change. A removal counts as one. */
  version: number;
  /** Undefined for a new record. */
  before?: Row<Of>;
  /** Undefined for a removed one. */
  after?: Row<Of>;
}

/** Runs in the transaction of the change. An import gives it all of its changes at once. A Refusal undoes them. */
export type ChangeListener<Of extends Values = Values> = (tx: Tx, changes: RecordChange<Of>[]) => Promise<void>;

export interface TableContext {
  db: Db;
  tx: Tx;
  zone: string;
  changed: ChangeListener;
  /** Every declared collection. */
  collections: Collection[];
}

export const LIST_LIMIT = 20;

const STORED = { id: true, version: true, data: true } as const;

type Stored = Pick<RecordRow, keyof typeof STORED>;

/** Punctuation around a word and a plural's "s" are left off, so that "vendors?" finds a vendor. */
const stemOf = (word: string) =>
  word.replace(/^["“(]+(?=.)|(?<=.)[?!,."”)]+$/g, '').replace(/(?<=\p{L}{2}[^s])s$/u, '');

function searchCondition(search = ''): Prisma.Sql | undefined {
  const id = search.trim().startsWith('#') ? idIn(search) : undefined;
  if (id) return Prisma.sql`id = ${id}`;
  const patterns = folded(search)
    .match(/\S+/g)
    ?.map((word) => `%${stemOf(word).replace(/[\\%_]/g, '\\$&')}%`);
  return patterns && Prisma.sql`words LIKE ALL (ARRAY(SELECT jsonb_array_elements_text(${jsonb(patterns)})))`;
}

/** In SQL, because Prisma cannot ask whether one JSON object contains another. */
function conditionsOf({ search, where, except, open, from, before }: Query): Prisma.Sql[] {
  return [
    searchCondition(search),
    where && Prisma.sql`data @> ${jsonb(where)}`,
    except && Prisma.sql`NOT data @> ${jsonb(except)}`,
    open === undefined ? undefined : Prisma.sql`open = ${open}`,
    from === undefined ? undefined : Prisma.sql`rank >= ${from}`,
    before === undefined ? undefined : Prisma.sql`rank < ${before}`,
  ].filter((condition) => condition !== undefined);
}

/** The text that a search looks in: the record's line, with "Oct 3" and "$8,200" as shown, and its stored values. */
function searchable(line: string, values: Values): string {
  const unshown = Object.values(values).filter((value) => typeof value === 'string' && !line.includes(value));
  return folded([line, ...unshown].join(' '));
}

/** One bot's rows of one collection, read and written through one transaction, or none. */
export class Table<Of extends Values = Values> {
  private readonly key: { bot: string; collection: string };

  constructor(
    readonly collection: Collection<Of>,
    readonly bot: string,
    private readonly context: TableContext,
  ) {
    this.key = { bot, collection: collection.name };
  }

  get zone(): string {
    return this.context.zone;
  }

  /** The same bot's table of another collection, in the same transaction. */
  sibling(name: string): Table | undefined {
    const collection = this.context.collections.find((other) => other.name === name);
    return collection && new Table(collection, this.bot, this.context);
  }

  async find(id: number): Promise<Row<Of> | undefined> {
    const where = { bot_collection_id: { ...this.key, id } };
    const found = await this.context.tx.recordRow.findUnique({ where, select: STORED });
    return found ? this.rowOf(found) : undefined;
  }

  async get(id: number): Promise<Row<Of>> {
    const row = await this.find(id);
    if (!row) throw new Refusal(`There is no ${this.collection.noun} #${id}.`, 'not_found');
    return row;
  }

  async list({ limit = LIST_LIMIT, offset = 0, ...query }: Query<Of> = {}): Promise<Found<Of>> {
    const { tx } = this.context;
    const matching = Prisma.sql`FROM "RecordRow" WHERE ${Prisma.join([this.here, ...conditionsOf(query)], ' AND ')}`;
    // If the first page is not full, it holds every match and they need no second count.
    const [{ page, total }] = await tx.$queryRaw<[{ page: Stored[]; total: number }]>`
      SELECT coalesce(jsonb_agg(r), '[]') AS page,
        CASE WHEN count(*) < ${limit} AND ${offset === 0} THEN count(*) ELSE (SELECT count(*) ${matching}) END::int AS total
      FROM (SELECT id, version, data ${matching} ORDER BY open DESC, rank, id LIMIT ${limit} OFFSET ${offset}) r`;
    return { rows: page.map((stored) => this.rowOf(stored)), total };
  }

  /** Every record, by id. */
  async all(): Promise<Row<Of>[]> {
    const rows = await this.context.tx.recordRow.findMany({ where: this.key, select: STORED, orderBy: { id: 'asc' } });
    return rows.map((stored) => this.rowOf(stored));
  }

  /** Exact totals of a money field over the open records, for each rank and currency. */
  totals(field: keyof Of & string): Promise<{ rank: string; sum: string }[]> {
    return this.context.tx.$queryRaw`
      SELECT rank, trim(sum(split_part(amount, ' ', 1)::numeric) || ' ' || split_part(amount, ' ', 2)) AS sum
      FROM (SELECT rank, data ->> ${field}::text AS amount FROM "RecordRow" WHERE ${this.here} AND open) r
      WHERE amount IS NOT NULL GROUP BY rank, split_part(amount, ' ', 2) ORDER BY split_part(amount, ' ', 2)`;
  }

  add(input: Input<Of>): Promise<Row<Of>> {
    return this.locked(async (table, lastId) => {
      const values = await readValues(this.collection, input, { zone: this.zone });
      const after = { ...values, id: lastId + 1, version: 1 };
      await table.store([{ after }]);
      return after;
    });
  }

  /** With a `version`, it is refused if the record has changed since. */
  change(id: number, input: Input<Of>, version?: number): Promise<Row<Of>> {
    return this.locked(async (table) => {
      const before = await table.get(id);
      if (version !== undefined && version !== before.version)
        throw new Refusal(`Someone has changed ${this.collection.noun} #${id} since you read it.`, 'conflict');
      const values = await readValues(this.collection, input, { zone: this.zone }, before);
      if (isSame(values, before)) return before;
      const after = { ...values, id, version: before.version + 1 };
      await table.store([{ before, after }]);
      return after;
    });
  }

  remove(id: number): Promise<Row<Of>> {
    return this.locked(async (table) => {
      const before = await table.get(id);
      await table.discard([before]);
      await table.context.tx.removedRecord.createMany({ data: { ...this.key, id }, skipDuplicates: true });
      return before;
    });
  }

  /** The ids of the records that somebody has removed, which an older export must not bring back. */
  async removedIds(): Promise<number[]> {
    return (await this.context.tx.removedRecord.findMany({ where: this.key, select: { id: true } })).map(
      ({ id }) => id,
    );
  }

  /** Deletes rows, within `locked`. */
  async discard(rows: Row<Of>[]): Promise<void> {
    if (rows.length === 0) return;
    const { bot, collection, context } = this;
    await context.tx.$executeRaw`
      DELETE FROM "RecordRow" WHERE ${this.here} AND id = ANY(${rows.map(({ id }) => id)}::int[])`;
    await context.changed(
      context.tx,
      rows.map((before) => ({ bot, collection, id: before.id, version: before.version + 1, before })),
    );
  }

  /** Runs `work` in a transaction, as the table's only writer. */
  locked<Result>(work: (table: Table<Of>, lastId: number) => Promise<Result>): Promise<Result> {
    return this.context.db.transact(async (tx) => {
      const table = new Table(this.collection, this.bot, { ...this.context, tx });
      // The update changes nothing, but it locks the row.
      const { lastId } = await tx.recordTable.upsert({
        where: { bot_collection: this.key },
        create: this.key,
        update: { lastId: { increment: 0 } },
      });
      return work(table, lastId);
    }, this.context.tx);
  }

  /** Marks the current records as shipped with the product, so that a restore may replace them. */
  async markSeeded(): Promise<void> {
    await this.context.tx.recordTable.updateMany({ where: this.key, data: { seeded: this.collection.seeds?.length } });
  }

  /** Writes rows that `readValues` made, within `locked`. */
  async store(writes: { before?: Row<Of>; after: Row<Of> }[]): Promise<void> {
    if (writes.length === 0) return;
    const { bot, collection, context } = this;
    const rows = writes.map(({ after }) => {
      const { id, version, ...data } = after;
      const words = searchable(collection.line(after, this.zone), data);
      return {
        id,
        version,
        data,
        words,
        open: collection.isOpen?.(after) ?? true,
        rank: collection.rank?.(after) ?? '',
      };
    });
    await context.tx.$executeRaw`
       WITH stored AS (
         INSERT INTO "RecordRow" (bot, collection, id, version, data, open, rank, words)
         SELECT ${bot}::text, ${collection.name}::text, r.*
         FROM jsonb_to_recordset(${jsonb(rows)}) AS r(id int, version int, data jsonb, open boolean, rank text, words text)
         ON CONFLICT (bot, collection, id) DO UPDATE SET
           version = excluded.version, data = excluded.data, open = excluded.open, rank = excluded.rank, words = excluded.words
         RETURNING id)
       UPDATE "RecordTable" SET "lastId" = greatest("lastId", (SELECT max(id) FROM stored)) WHERE ${this.here}`;
    await context.changed(
      context.tx,
      writes.map((write) => ({ bot, collection, id: write.after.id, version: write.after.version, ...write })),
    );
  }

  /** "#12 Hang the posters" */
  line(row: Row<Of>): string {
    return `#${row.id} ${this.collection.line(row, this.zone)}`;
  }

  private get here(): Prisma.Sql {
    return Prisma.sql`bot = ${this.bot} AND collection = ${this.collection.name}`;
  }

  private rowOf({ id, version, data }: Stored): Row<Of> {
    return { ...(data as Of), id, version };
  }
}

export function isSame(values: Values, row: Values): boolean {
  return Object.entries(values).every(([name, value]) => value === row[name]);
}
