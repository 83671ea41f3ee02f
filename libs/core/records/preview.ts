import { Refusal } from '#errors';
import { columnsOf, readValues, type Input, type Values } from './collection.js';
import type { Cell, Column } from './columns.js';
import { showDay, showTime } from './dates.js';
import { showMoney } from './money.js';
import { isSame, type Table } from './table.js';

/** Shows the record that `save` would write. `fields` writes exactly that, whenever it is saved. */
export function previewSave(
  table: Table,
  input: Input,
  id?: number,
): Promise<{ text: string; fields: Record<string, string> }> {
  const { collection, zone } = table;
  // The lock lasts to the end of the caller's transaction, so the record cannot change between this and the write.
  return table.locked(async (locked) => {
    const before = id ? await locked.get(id) : undefined;
    const after = await readValues(collection, input, { zone }, before);
    if (before && isSame(after, before))
      throw new Refusal(`There is nothing to change: ${collection.noun} #${id} is like that already.`, 'conflict');

    const heading = before ? `Change ${collection.noun} #${id}` : `Add this ${collection.noun}`;
    const changed = Object.entries(after).filter(([name, value]) => value !== before?.[name]);
    for (const [name, value] of changed)
      await referredTable(locked, collection.fields[name], value)?.get(Number(value));
    return {
      text: [heading, ...(await fieldLines(locked, before ?? after, after))].join('\n'),
      fields: Object.fromEntries(changed.map(([name, value]) => [name, String(value ?? '')])),
    };
  });
}

export function previewRemoval(table: Table, id: number): Promise<string> {
  return table.locked(async (locked) => {
    const row = await locked.get(id);
    return [`Remove ${table.collection.noun} #${id} for good`, ...(await fieldLines(locked, row, row))].join('\n');
  });
}

/** "Owner: Wren" for a field that stays, and "Owner: Wren → Theo" for one that changes. Empty fields are left out. */
async function fieldLines(table: Table, before: Values, after: Values): Promise<string[]> {
  const lines: string[] = [];
  for (const [name, column] of columnsOf(table.collection)) {
    const was = await showField(table, column, before[name] ?? null);
    const will = await showField(table, column, after[name] ?? null);
    const label = name.charAt(0).toUpperCase() + name.slice(1);
    if (was !== will) lines.push(`${label}: ${was || '(none)'} → ${will || '(none)'}`);
    else if (was) lines.push(`${label}: ${was}`);
  }
  return lines;
}

/** The table in which the value is an id, if it is one. */
function referredTable(table: Table, column: Column | undefined, value: Cell): Table | undefined {
  return column?.refersTo && typeof value === 'number' ? table.sibling(column.refersTo.collection) : undefined;
}

/** Another record's id is shown with that record's name. */
async function showField(table: Table, column: Column, value: Cell): Promise<string> {
  const other = referredTable(table, column, value);
  if (!other) return showCell(column, value, table.zone);
  const row = await other.find(Number(value));
  return `${row ? String(row['name'] ?? other.collection.noun) : `no such ${other.collection.noun}`} (#${value})`;
}

function showCell({ kind }: Column, value: Cell, zone: string): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  const text = String(value ?? '');
  if (!text) return '';
  if (kind === 'money') return showMoney(text);
  if (kind === 'day') return showDay(text);
  return kind === 'time' ? showTime(text, zone) : text;
}
