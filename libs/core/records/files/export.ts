import { stringify } from 'csv-stringify/sync';
import { DateTime } from 'luxon';
import type { Row } from '../collection.js';
import { DOLLARS } from '../currencies.js';
import type { Table } from '../table.js';
import { guard } from './formulas.js';

export async function exportFile(table: Table, format: string): Promise<string> {
  const { fields } = table.collection;
  const names = ['id', ...Object.keys(fields), 'version'];
  const rows = await table.all();
  // An import reads a plain number in the fleet's currency, so dollars must say what they are when that is another.
  for (const [name, { currency = DOLLARS }] of Object.entries(fields)) {
    if (currency === DOLLARS) continue;
    for (const row of rows) row[name] &&= String(row[name]).replace(/\d$/, `$& ${DOLLARS}`);
  }
  if (format === 'json') return `${JSON.stringify(rows, names, 2)}\n`;

  const cellOf = (row: Row, name: string) => {
    const text = String(row[name] ?? '');
    if (!text || fields[name]?.kind !== 'time') return guard(text);
    return DateTime.fromISO(text, { zone: table.zone }).toISO({ suppressMilliseconds: true });
  };
  // Excel misreads accents without a byte order mark, and splits unquoted cells where its delimiter is not the comma.
  return stringify([names, ...rows.map((row) => names.map((name) => cellOf(row, name)))], {
    bom: true,
    record_delimiter: 'windows',
    quoted_match: /[;\t\n]/,
  });
}
