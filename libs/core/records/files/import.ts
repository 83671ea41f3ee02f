import { Refusal } from '#errors';
import { clip } from '#text';
import { withPlace, columnsOf, readValues, requiredFields, type Row, type Values } from '../collection.js';
import { count } from '../columns.js';
import { type DateContext, orderShownBy } from '../dates.js';
import { isSame, type Table } from '../table.js';
import { type FileRow, readFile } from './read-file.js';

/** Imports every row or none. A row with a record's id changes it, and importing a file twice adds nothing. */
export function importFile(into: Table, file: { name: string; bytes: Buffer }): Promise<string> {
  return withPlace(`Nothing was imported from ${file.name}`, () => {
    const rows = readFile(into.collection, file);
    const context = { zone: into.zone, order: dateOrderOf(into, rows), clock24: true };
    return into.locked(async (table, lastId) => {
      const writes = await writesFor(table, rows, context, lastId);
      await table.store(writes);
      const changed = writes.filter(({ before }) => before).length;
      const counts = `${writes.length - changed} added, ${changed} changed, ${rows.length - writes.length} already there`;
      return `${table.bot}/${table.collection.name}: ${counts}.`;
    });
  });
}

/** One unambiguous date, such as 25/12/2027, decides how every date like 3/4/2027 in the file is read. */
function dateOrderOf({ collection }: Table, rows: FileRow[]): DateContext['order'] {
  const dated = columnsOf(collection).filter(([, { kind }]) => kind === 'day' || kind === 'time');
  const orders = new Set(rows.flatMap(({ cells }) => dated.flatMap(([name]) => orderShownBy(cells[name] ?? '') ?? [])));
  return orders.size === 1 ? [...orders][0] : undefined;
}

async function writesFor(table: Table, rows: FileRow[], context: DateContext, lastId: number) {
  const { collection } = table;
  const numberIn = async (name: string, text = '') =>
    text.trim() ? withPlace(name, () => count().read(text.trim(), context)) : undefined;
  const [title = ''] = requiredFields(collection);
  const existing = new Map((await table.all()).map((row) => [row.id, row]));
  const unmatched = new Map(existing);
  const seen = new Set<number>();
  const writes: { before?: Row; after: Row }[] = [];
  const unnumbered: Values[] = [];

  for (const { place, cells } of rows) {
    await withPlace(place, async () => {
      const { id: typedId, version: typedVersion, ...input } = cells;
      const [id, version] = [await numberIn('id', typedId), await numberIn('version', typedVersion)];
      if (id === 0) throw new Refusal('Ids start at 1.');
      const before = id ? existing.get(id) : undefined;
      const values = await readValues(collection, input, context, before);
      if (!id) return void unnumbered.push(values);

      if (seen.has(id)) throw new Refusal(`An earlier row has id ${id} too.`);
      seen.add(id);
      unmatched.delete(id);
      lastId = Math.max(lastId, id);
      if (before && isSame(values, before)) return;
      if (before && version && version !== before.version) {
        const fix = 'Export again, or clear its version to overwrite it.';
        throw new Refusal(`#${id} has changed since this file was exported. ${fix}`, 'conflict');
      }
      // An id with no version and another title is probably the sheet's own row number, and must not overwrite our
      // record.
      if (before && typedVersion === undefined && values[title] !== before[title])
        throw new Refusal(
          `#${id} is "${clip(String(before[title]), 40)}". Remove the id column to add these rows, or start from an export to change it.`,
          'conflict',
        );
      writes.push({ before, after: { ...values, id, version: before ? before.version + 1 : version || 1 } });
    });
  }

  // Identical rows are counted, not merged, because two equal pledges in one file are two pledges.
  const fingerprintOf = (values: Values) => JSON.stringify(Object.keys(collection.fields).map((name) => values[name]));
  const copies = new Map<string, number>();
  for (const fingerprint of [...unmatched.values()].map(fingerprintOf))
    copies.set(fingerprint, (copies.get(fingerprint) ?? 0) + 1);
  for (const values of unnumbered) {
    const left = copies.get(fingerprintOf(values));
    if (left) copies.set(fingerprintOf(values), left - 1);
    else writes.push({ after: { ...values, id: ++lastId, version: 1 } });
  }
  return writes;
}
