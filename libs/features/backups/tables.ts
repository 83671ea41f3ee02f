import pg from 'pg';
import type { Tx } from '#db';
import type { Entry, EntryOf } from './archive.js';

const quote = pg.escapeIdentifier;
const ROWS_PER_ENTRY = 500;
const BYTES_PER_ENTRY = 6 * 2 ** 20;

/**
 * Read from Postgres's catalogue, so that a new table is backed up with no change here. Generated columns are left
 * out.
 */
const TABLES = `
  SELECT c.relname::text AS name, json_object_agg(a.attname, format_type(a.atttypid, a.atttypmod) ORDER BY a.attnum) AS types
  FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND c.relname <> '_prisma_migrations'
    AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
  GROUP BY c.relname ORDER BY c.relname`;

const SEQUENCES = `
  SELECT sequencename::text AS name, last_value::text AS value FROM pg_sequences
  WHERE schemaname = current_schema() AND last_value IS NOT NULL`;

const FOREIGN_KEYS = `
  SELECT conrelid::regclass::text AS "table", quote_ident(conname) AS name, pg_get_constraintdef(oid) AS definition
  FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`;

interface Table {
  name: string;
  types: Record<string, string>;
}

/** An entry with no rows counts as one, because it ends a long row that was written in pieces. */
export const countRows = ({ rows }: EntryOf<'rows'>): number => rows.length || 1;

function* piecesOf(rows: unknown): Generator<Entry> {
  const bytes = Buffer.from(JSON.stringify(rows));
  for (let start = 0; start < bytes.length; start += BYTES_PER_ENTRY)
    yield { kind: 'piece', base64: bytes.toString('base64', start, start + BYTES_PER_ENTRY) };
}

/** Every row and sequence, in entries that are small enough for any restore to read. */
export async function* dumpTables(tx: Tx): AsyncGenerator<Entry> {
  await tx.$executeRaw`SET LOCAL DateStyle = ISO`;
  for (const { name, types } of await tx.$queryRawUnsafe<Table[]>(TABLES)) {
    const columns = Object.keys(types);
    const values = columns.map((column) => `${quote(column)}::text`).join();
    const cells = `to_json(ARRAY[${values}])`;
    const [{ widest }] = await tx.$queryRawUnsafe<[{ widest: number }]>(
      `SELECT coalesce(max(octet_length(${cells}::text)), 1) AS widest FROM ${quote(name)}`,
    );
    const count = Math.min(ROWS_PER_ENTRY, Math.ceil(BYTES_PER_ENTRY / widest));
    await tx.$executeRawUnsafe(
      `DECLARE dump CURSOR FOR SELECT cells, octet_length(cells::text) AS bytes
       FROM (SELECT ${cells} AS cells FROM ${quote(name)} OFFSET 0) dumped`,
    );
    for (;;) {
      const page = await tx.$queryRawUnsafe<{ cells: (string | null)[]; bytes: number }[]>(`FETCH ${count} FROM dump`);
      if (page.length === 0) break;
      const rows = page.map((row) => row.cells);
      const isTooLong = page.some(({ bytes }) => bytes > BYTES_PER_ENTRY);
      if (isTooLong) yield* piecesOf(rows);
      yield { kind: 'rows', table: name, columns, rows: isTooLong ? [] : rows };
    }
    await tx.$executeRaw`CLOSE dump`;
  }
  for (const sequence of await tx.$queryRawUnsafe<{ name: string; value: string }[]>(SEQUENCES))
    yield { kind: 'sequence', ...sequence };
}

/** Fills a migrated database, inside the client's transaction, with no rights beyond owning it. */
export class TableLoader {
  private constructor(
    private readonly client: pg.Client,
    private readonly tables: Table[],
    private readonly closingStatements: string[],
  ) {}

  /** Foreign keys and triggers are lifted until `close`, so that rows can come in any order and stay as they were. */
  static async open(client: pg.Client): Promise<TableLoader> {
    const tables = await tablesOf(client);
    const { rows: keys } = await client.query<{ table: string; name: string; definition: string }>(FOREIGN_KEYS);
    const triggers = (verb: string) => tables.map(({ name }) => `ALTER TABLE ${quote(name)} ${verb} TRIGGER USER`);
    await client.query(
      [
        ...keys.map(({ table, name }) => `ALTER TABLE ${table} DROP CONSTRAINT ${name}`),
        ...triggers('DISABLE'),
        'CREATE TEMPORARY TABLE pieces (id serial, bytes bytea) ON COMMIT DROP',
        // A migration may have put rows there, which the backup holds too.
        ...tables.map(({ name }) => `DELETE FROM ${quote(name)}`),
      ].join(';'),
    );
    return new TableLoader(client, tables, [
      ...keys.map(({ table, name, definition }) => `ALTER TABLE ${table} ADD CONSTRAINT ${name} ${definition}`),
      ...triggers('ENABLE'),
    ]);
  }

  /** Returns the number of rows added. */
  async addRows({ table, columns, rows }: EntryOf<'rows'>): Promise<number> {
    const types = this.tables.find(({ name }) => name === table)?.types;
    const values = columns.map((column, index) => `(cells ->> ${index})::${types?.[column] ?? 'text'}`);
    const insert = `INSERT INTO ${quote(table)} (${columns.map(quote).join()}) OVERRIDING SYSTEM VALUE SELECT ${values.join()}`;
    if (rows.length > 0) {
      await this.client.query(`${insert} FROM jsonb_array_elements($1::jsonb) AS cells`, [JSON.stringify(rows)]);
      return rows.length;
    }
    const { rowCount } = await this.client.query(
      `${insert} FROM json_array_elements((SELECT convert_from(string_agg(bytes, '' ORDER BY id), 'UTF8')::json FROM pieces)) AS cells`,
    );
    await this.client.query('TRUNCATE pieces');
    return rowCount ?? 0;
  }

  /** Postgres joins the pieces, so that a row of any length needs little memory here. */
  async addPiece({ base64 }: EntryOf<'piece'>): Promise<void> {
    await this.client.query(`INSERT INTO pieces (bytes) VALUES (decode($1, 'base64'))`, [base64]);
  }

  async setSequence({ name, value }: EntryOf<'sequence'>): Promise<void> {
    await this.client.query('SELECT setval($1, $2)', [quote(name), value]);
  }

  async close(): Promise<void> {
    await this.client.query([...this.closingStatements, 'ANALYZE'].join(';'));
  }
}

export async function tablesOf(client: pg.Client): Promise<Table[]> {
  return (await client.query<Table>(TABLES)).rows;
}
