import { type Collection, columnsOf, type Row, type Values } from '../collection.js';
import { folded } from '../names.js';
import type { SheetRow } from './read-sheet.js';

/** More rows or records of one name than this are not compared pair by pair. */
const MOST_NAMESAKES = 20;

/** The record that a row stands for, or the records that it might equally be. A row with neither is new. */
export type Match = { record: Row } | { rivals: Row[] };

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Finds the records that rows without an id stand for. Each record goes to one row, since two equal pledges are two. */
export class RecordMatcher {
  readonly matches = new Map<SheetRow, Match>();
  private readonly free: Set<Row>;

  constructor(
    private readonly collection: Collection,
    private readonly zone: string,
    records: Row[],
  ) {
    this.free = new Set(records);
  }

  /** Matches each row with a record that has the same values in all of the row's fields. */
  matchEqual(rows: SheetRow[]): void {
    for (const alike of groupBy(rows, ({ values }) => Object.keys(values).join()).values()) {
      const fields = Object.keys(alike[0]?.values ?? {});
      const keyOf = (values: Values) => JSON.stringify(fields.map((field) => values[field]));
      const equal = groupBy([...this.free].toReversed(), keyOf);
      for (const row of alike) {
        const record = equal.get(keyOf(row.values))?.pop();
        if (record) this.pair(row, record);
      }
    }
  }

  /** Matches the remaining rows by what names a record: its required texts and choices, such as a name and a kind. */
  matchByName(rows: SheetRow[]): void {
    const naming = columnsOf(this.collection).filter(
      ([, { kind, fallback }]) => fallback === undefined && (kind === 'text' || kind === 'choice'),
    );
    if (naming.length === 0) return;
    const keyOf = (values: Values) => JSON.stringify(naming.map(([field]) => folded(String(values[field]))));
    const records = groupBy([...this.free], keyOf);
    const unmatched = rows.filter((row) => !this.matches.has(row));
    for (const [key, namesakes] of groupBy(unmatched, ({ values }) => keyOf(values)))
      this.matchNamesakes(namesakes, records.get(key) ?? []);
  }

  /** The pairs that agree in the most fields go first. A tie is settled by order only if no row or record is left over. */
  private matchNamesakes(rows: SheetRow[], records: Row[]): void {
    if (records.length === 0) return;
    if (Math.max(rows.length, records.length) > MOST_NAMESAKES) {
      for (const row of rows) this.matches.set(row, { rivals: records });
      return;
    }
    const pairs = rows
      .flatMap((row) =>
        records
          .filter((record) => !this.isRepeatOf(record, row.values))
          .map((record) => {
            const score = Object.keys(row.values).filter((field) => row.values[field] === record[field]).length;
            return { row, record, score };
          }),
      )
      .toSorted((a, b) => b.score - a.score);
    const isOpen = ({ row, record }: (typeof pairs)[number]) => !this.matches.has(row) && this.free.has(record);

    for (const pair of pairs) {
      if (!isOpen(pair)) continue;
      const ties = pairs.filter((other) => other.row === pair.row && other.score === pair.score && isOpen(other));
      if (ties.length > 1 && rows.length < records.length)
        this.matches.set(pair.row, { rivals: ties.map(({ record }) => record) });
      else this.pair(pair.row, pair.record);
    }
  }

  /** A rematch, or next month's task of the same name: the record is over, and the row has another date and is not. */
  private isRepeatOf(record: Row, values: Values): boolean {
    const { collection } = this;
    const since = collection.since?.(this.zone) ?? '';
    const isOver = (of: Values) => collection.isOpen?.(of) === false || (collection.rank?.(of) ?? '') < since;
    const fields = columnsOf(collection);
    const hasOtherDate = fields.some(
      ([field, { kind }]) =>
        (kind === 'day' || kind === 'time') && values[field] && record[field] && values[field] !== record[field],
    );
    const asNew = fields.map(([field, { fallback }]) => [field, values[field] ?? fallback ?? record[field] ?? null]);
    return hasOtherDate && isOver(record) && !isOver(Object.fromEntries(asNew) as Values);
  }

  private pair(row: SheetRow, record: Row): void {
    this.matches.set(row, { record });
    this.free.delete(record);
  }
}
