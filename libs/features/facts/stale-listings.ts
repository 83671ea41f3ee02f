import { type Row, showList, type Table } from '#records';

/** A table as it is now. */
export interface Current {
  table: Table;
  rows: Map<number, Row>;
  heading?: string;
}

const idOf = (line: string) => Number(/^#(\d+) /.exec(line)?.[1]);

/** A list shows a record's first line on a line of its own, and may shorten it. */
const shows = (line: string, record: string) =>
  line === record.split('\n')[0] || (line.endsWith(' …') && record.startsWith(line.slice(0, -2)));

/** The totals above a list always open with the same words. */
function isHeading(line: string, heading = ''): boolean {
  const opening = /^[^\d\p{Sc}]+/u.exec(heading)?.[0];
  const shape = (text: string) => text.match(/\d[\d,.]*/g)?.length;
  return opening !== undefined && line.startsWith(opening) && shape(line) === shape(heading);
}

function relist(lines: string[], { table, rows, heading }: Current): string[] {
  const listed = lines.flatMap((line) => rows.get(idOf(line)) ?? []);
  const rank = (row: Row) => table.collection.rank?.(row) ?? '';
  const sorted = listed.toSorted((a, b) => Number(rank(a) > rank(b)) - Number(rank(a) < rank(b)));
  // Other lines between the records, such as notes, belong to their neighbours. The order then stays as it was.
  const isUnbroken = lines.slice(lines.findIndex(idOf)).every((line) => idOf(line) || line.startsWith('…'));
  const { text } = showList(table, { rows: isUnbroken ? sorted : listed, total: listed.length }, { empty: '' });
  const fresh = text.split('\n').filter(idOf);
  return lines.flatMap((line) => {
    if (heading && isHeading(line, heading)) return heading;
    if (!idOf(line)) return line;
    return rows.has(idOf(line)) ? (fresh.shift() ?? line) : [];
  });
}

/**
 * Renders the table's lists in a text again, if they show something that `changed`. Undefined if the text has no such
 * list. Every table numbers its records from 1, so a list is known by its wording and not by its numbers.
 */
export function relisted(text: string, current: Current, changed: { id?: number; text: string }[]): string | undefined {
  const { table, rows, heading } = current;
  const isOurs = (line: string) => {
    const row = rows.get(idOf(line));
    const wordings = [...changed.map((former) => former.text), ...(row ? [table.line(row)] : [])];
    return isHeading(line, heading) || wordings.some((wording) => shows(line, wording));
  };
  const isChanged = (line: string) => changed.some(({ id }) => (id ? id === idOf(line) : isHeading(line, heading)));

  const paragraphs = text.split('\n\n').map((paragraph) => paragraph.split('\n'));
  const lists = paragraphs.filter((lines) => lines.some(isOurs));
  if (!lists.flat().some(isChanged)) return undefined;
  const rendered = paragraphs.map((lines) => (lists.includes(lines) ? relist(lines, current) : lines).join('\n'));
  return rendered.filter(Boolean).join('\n\n') || `That ${table.collection.noun} was removed.`;
}
