import { clip } from '#text';
import type { Input, Row, Values } from './collection.js';
import type { Found, Query, Table } from './table.js';
import { idIn } from './typed-fields.js';

/** With twenty lines a list fits one message, and a tool's result does not grow with the table. */
const LINE_LIMIT = 190;

/** A reply about some records, with the records that it shows. */
export interface RecordsReply {
  text: string;
  records: { bot: string; collection: string; id: number; version: number }[];
}

export function shown<Of extends Values>(table: Table<Of>, rows: Row<Of>[], text: string): RecordsReply {
  const { bot, collection } = table;
  return { text, records: rows.map(({ id, version }) => ({ bot, collection: collection.name, id, version })) };
}

/** Confirms a change, as in "Added task #3 Hang the posters", so that the person can check how it was understood. */
export function showChange<Of extends Values>(table: Table<Of>, verb: string, row: Row<Of>): RecordsReply {
  return shown(table, [], `${verb} ${table.collection.noun} ${table.line(row)}`);
}

/** Changes the record with that id, or adds one. */
export async function save(table: Table, input: Input, id?: number): Promise<RecordsReply> {
  return id
    ? showChange(table, 'Changed', await table.change(id, input))
    : showChange(table, 'Added', await table.add(input));
}

export function showList<Of extends Values>(
  table: Table<Of>,
  { rows, total }: Found<Of>,
  { heading, empty }: { heading?: string; empty: string },
): RecordsReply {
  // Cut between words, because part of an amount or a link would be a wrong amount or link.
  const shorten = (line: string) => clip(line, LINE_LIMIT).replace(/\s\S*…$/, ' …');
  const lines = rows.map((row) => (rows.length > 3 ? shorten(table.line(row)) : table.line(row)));
  const more = total > rows.length && `…and ${total - rows.length} more. Search by a word or a #number.`;
  return shown(table, rows, [heading, ...lines, total === 0 && empty, more].filter(Boolean).join('\n'));
}

/** The open records or, with a search, all that match. A number is tried as an id first, and then as a word. */
export async function matching<Of extends Values>(table: Table<Of>, query: Query<Of>): Promise<Found<Of>> {
  const id = idIn(query.search ?? '');
  const row = id && (await table.find(id));
  if (row) return { rows: [row], total: 1 };
  return table.list(query.search ? query : { open: true, from: table.collection.since?.(table.zone), ...query });
}

/** Lists the matching records, under the collection's heading. */
export async function lookUp<Of extends Values>(table: Table<Of>, query: Query<Of> = {}): Promise<RecordsReply> {
  const { collection } = table;
  const [heading, found] = await Promise.all([collection.heading?.(table), matching(table, query)]);
  const empty = query.search
    ? `No ${collection.noun} matches that.`
    : `No ${collection.since ? 'current ' : collection.isOpen ? 'open ' : ''}${collection.noun} is recorded.`;
  return showList(table, found, { heading, empty });
}

export function joinLists(lists: RecordsReply[], empty = ''): RecordsReply {
  return {
    text: lists.map(({ text }) => text).join('\n\n') || empty,
    records: lists.flatMap(({ records }) => records),
  };
}

/** Joins the parts of a record's line, and skips the empty ones. */
export function joinParts(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
