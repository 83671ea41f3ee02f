import { createHash } from 'node:crypto';
import { clip } from '#text';
import { columnsOf, type Row, type Values } from '../collection.js';
import type { Cell, Column } from '../columns.js';
import { showTime } from '../dates.js';
import type { Table } from '../table.js';
import { titleField } from './headings.js';
import type { Plan, Write } from './plan.js';
import type { Sheet } from './read-sheet.js';
import { type ImportChoices, listingOf, type Outline } from './report.js';

export const hashOf = (value: unknown) =>
  createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 16);

export const valuesIn = ({ collection }: Table, record: Values) =>
  Object.keys(collection.fields).map((field) => record[field]);

/** "#3 Tents: amount 1200.00 → 1350.00" */
function showChange({ collection, zone }: Table, before: Row, after: Row): string {
  const show = ({ kind }: Column, value: Cell = null) =>
    value === null ? 'blank' : kind === 'time' ? showTime(String(value), zone) : clip(String(value), 60);
  const changes = columnsOf(collection)
    .filter(([field]) => before[field] !== after[field])
    .map(([field, column]) => `${field} ${show(column, before[field])} → ${show(column, after[field])}`);
  return `#${before.id} ${clip(String(before[titleField(collection)]), 60)}: ${changes.join(', ')}`;
}

/** Describes a plan for the user. */
export function outlineOf(
  table: Table,
  sheet: Sheet,
  { writes, unchanged, removed }: Plan,
  choices: ImportChoices,
): Outline {
  const { skipped, problems, questions, notes } = sheet.findings;
  const isOpen = questions.some(({ answer }) => answer === undefined);
  const isSkipped = ({ row }: { row: number }) => Boolean(choices.skipBadRows) && row > 0 && !isOpen;
  const stopping = problems.filter((problem) => !isSkipped(problem));
  const describe = ({ before, after }: Write) =>
    before ? showChange(table, before, after) : clip(table.collection.line(after, table.zone), 200);
  return {
    // Without the new records' ids, which move whenever somebody adds a record.
    digest: hashOf(writes.map(({ before, after }) => [before?.id, before?.version, valuesIn(table, after)])),
    ready: stopping.length === 0 && !isOpen,
    sheet: sheet.name,
    sheets: sheet.names,
    columns: sheet.columns.map(({ heading, field = '' }) => ({ heading, field })),
    questions,
    notes,
    added: listingOf(
      writes.filter(({ before }) => !before),
      describe,
    ),
    changed: listingOf(
      writes.filter(({ before }) => before),
      describe,
    ),
    skipped: listingOf([...skipped, ...problems.filter(isSkipped)], ({ text }) => text),
    problems: listingOf(stopping, ({ text }) => text),
    unchanged,
    removed,
  };
}
