import { Refusal } from '#errors';
import { clip } from '#text';
import { readValues, type Row, type Values } from '../collection.js';
import { isSame, type Table } from '../table.js';
import { titleField } from './headings.js';
import { RecordMatcher } from './matching.js';
import type { Sheet, SheetRow } from './read-sheet.js';
import type { ImportChoices } from './report.js';

export interface Write {
  row: number;
  before?: Row;
  after: Row;
}

export interface Plan {
  writes: Write[];
  unchanged: number;
  removed: number;
}

/** The notes with the other columns' values. Stored notes stay if the file has none, apart from those columns' old values. */
function notesOf({ values, extras }: SheetRow, before?: Row): string {
  const parts = extras.flatMap(([heading, value]) => (value ? `${heading}: ${value}` : []));
  if ('notes' in values) return [values['notes'], ...parts].filter(Boolean).join('; ');
  const stored = String(before?.['notes'] ?? '');
  if (parts.every((part) => `; ${stored}; `.includes(`; ${part}; `))) return stored;
  const kept = stored.split('; ').filter((part) => !extras.some(([heading]) => part.startsWith(`${heading}: `)));
  return [...kept, ...parts].filter(Boolean).join('; ');
}

/** The row's days whose record has a time too. An export showed that time, so there its absence is meant. */
function daysWithoutTime({ collection }: Table, { values, version }: SheetRow, before?: Row): Values {
  if (!before || version) return {};
  const hasTime = (value: Values[string] | undefined) => String(value).includes('T');
  const lacksTime = (field: string) =>
    collection.fields[field]?.kind === 'day' && values[field] && !hasTime(values[field]) && hasTime(before[field]);
  return Object.fromEntries(Object.entries(values).filter(([field]) => lacksTime(field)));
}

/** Refuses a change by id that the file's author cannot have meant. */
function checkOverwrite(table: Table, { version }: SheetRow, before: Row, values: Values): void {
  if (version && version !== before.version)
    throw new Refusal(
      `#${before.id} has changed since this file was exported. Export again, or clear its version to overwrite it.`,
    );
  // An id with no version and another title is probably the sheet's own row number.
  const title = titleField(table.collection);
  if (version === undefined && values[title] !== before[title])
    throw new Refusal(
      `#${before.id} is "${clip(String(before[title]), 40)}". Leave out the id column to add these rows, or start from an export to change it.`,
    );
}

/** Works out what the sheet changes. It runs within `table.locked`, and writes nothing. */
export async function planImport(table: Table, lastId: number, sheet: Sheet, choices: ImportChoices): Promise<Plan> {
  const { collection } = table;
  const context = { zone: table.zone };
  const { findings } = sheet;
  const plan: Plan = { writes: [], unchanged: 0, removed: 0 };
  const unclaimed = new Map((await table.all()).map((record) => [record.id, record]));
  const removed = new Set(choices.restoreRemoved ? [] : await table.removedIds());

  async function write(row: SheetRow, before?: Row, id?: number): Promise<void> {
    const days = daysWithoutTime(table, row, before);
    const input = row.extras.length > 0 ? { ...days, notes: notesOf(row, before) } : days;
    const base: Values = { ...before, ...row.values };
    for (const field of Object.keys(days)) {
      base[field] = before?.[field] ?? null;
      findings.note("A day without a time keeps the record's time", row.row);
    }
    const values = await readValues(collection, input, context, base);
    if (before && isSame(values, before)) {
      plan.unchanged++;
      return;
    }
    if (before && id) checkOverwrite(table, row, before, values);
    const version = before ? before.version + 1 : (id && row.version) || 1;
    plan.writes.push({ row: row.row, before, after: { ...values, id: before?.id ?? id ?? ++lastId, version } });
  }

  const seen = new Set<number>();
  const unnumbered: SheetRow[] = [];
  for (const row of sheet.rows) {
    const { id } = row;
    const before = id ? unclaimed.get(id) : undefined;
    const isRemoved = id && !before && removed.has(id);
    if (id && seen.has(id)) {
      findings.refuse(row.row, `An earlier row has id ${id} too.`);
    } else if (isRemoved && row.version) {
      const name = clip(String(row.values[titleField(collection)] ?? ''), 40);
      findings.skip(row.row, `#${id} "${name}" was removed after this file was exported.`);
      plan.removed++;
    } else if (!id) {
      unnumbered.push(row);
    } else {
      // Without a version it is no export, so the id may be the sheet's own.
      if (isRemoved) findings.note('A record with this id was removed, and the row is added under it', row.row);
      seen.add(id);
      unclaimed.delete(id);
      lastId = Math.max(lastId, id);
      await findings.attempt(row.row, () => write(row, before, id));
    }
  }

  const matcher = new RecordMatcher(collection, table.zone, [...unclaimed.values()]);
  // Rows are compared as they would be stored, with the other columns in their notes.
  const asStored = new Map(
    unnumbered.map((row) => [
      row,
      row.extras.length > 0 ? { ...row, values: { ...row.values, notes: notesOf(row) || null } } : row,
    ]),
  );
  matcher.matchEqual([...asStored.values()]);
  if (!choices.addOnly) matcher.matchByName([...asStored.values()]);
  for (const [row, compared] of asStored) {
    const match = matcher.matches.get(compared);
    if (match && 'rivals' in match) {
      const ids = match.rivals.slice(0, 5).map(({ id }) => `#${id}`);
      findings.refuse(row.row, `It could be ${ids.join(' or ')}. Give it an id, or choose to only add rows.`);
    } else await findings.attempt(row.row, () => write(row, match?.record));
  }
  return plan;
}
