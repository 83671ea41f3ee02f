import { Refusal } from '#errors';
import { clip } from '#text';
import { type Collection, columnsOf, requiredFields, type Values, withPlace } from '../collection.js';
import { count } from '../columns.js';
import { fromCents } from '../money.js';
import { nameKey } from '../names.js';
import type { Table } from '../table.js';
import { CellReader } from './cells.js';
import { type Body, entriesOf, type Entry, isHeaderAgain } from './entries.js';
import { Findings } from './findings.js';
import { filledIn, type Grid, type SheetFile, textOf } from './grid.js';
import { byFit, findHeader, type IsKnown } from './header.js';
import { fieldOfKind, meaningOf, titleField } from './headings.js';
import { layOut, sameHeading, type SheetColumn } from './layout.js';
import { priceOfAll, settleQuantities } from './quantities.js';
import { readFile } from './read-file.js';
import type { ImportChoices } from './report.js';

/** A row whose cells have been read. `values` has only the fields that the file gives. */
export interface SheetRow extends Pick<Entry, 'row' | 'extras'> {
  values: Values;
  id?: number;
  /** Null if the file has a version column, and this row leaves it blank. */
  version?: number | null;
}

export interface Sheet {
  name?: string;
  /** The names of all the workbook's sheets that have cells. */
  names: string[];
  columns: SheetColumn[];
  rows: SheetRow[];
  findings: Findings;
}

const quoteAll = (texts: string[]) => clip(texts.map((text) => `"${clip(text, 40)}"`).join(', '), 400);

/** The sheet that was asked for, or the one named after the collection, or the one whose header fits best. */
function chooseGrid(collection: Collection, grids: Grid[], isKnown: IsKnown, wanted?: string) {
  const isCalled = (name: string, grid: Grid) => sameHeading(grid.name ?? '', name);
  const [best] = grids
    .filter((grid) => wanted === undefined || isCalled(wanted, grid))
    .map((grid) => {
      const header = findHeader(grid, isKnown);
      return { grid, header, isNamed: header.known > 0 && isCalled(collection.name, grid) };
    })
    .toSorted((a, b) => Number(b.isNamed) - Number(a.isNamed) || byFit(a.header, b.header));
  if (best) return best;
  if (wanted === undefined) throw new Refusal('It is empty.');
  const names = grids.flatMap(({ name }) => name ?? []);
  throw new Refusal(`There is no sheet "${wanted}".${names.length > 0 ? ` It has ${quoteAll(names)}.` : ''}`);
}

function bodyOf(collection: Collection, grid: Grid, start: number, choices: ImportChoices, findings: Findings): Body {
  const header = grid.rows[start] ?? [];
  const rows = grid.rows.flatMap((cells, index) => {
    const row = grid.isList ? index : index + 1;
    if (index === start || filledIn(cells).length === 0) return [];
    if (index < start) findings.note('What is above the header is left out', row);
    else if (!grid.isList && isHeaderAgain(collection, header, cells)) findings.note('The header is repeated', row);
    else return { row, cells };
    return [];
  });
  const cells = rows.map((row) => row.cells);
  return { ...grid, rows, width: header.length, columns: layOut(collection, header, cells, choices.columns) };
}

function noteColumns(columns: SheetColumn[], findings: Findings): void {
  const filled = columns.filter(({ values }) => values.length > 0);
  const renamed = filled.filter(({ field, heading, labelled }) => field && !labelled && field !== nameKey(heading));
  const list = (some: SheetColumn[]) => quoteAll(some.map(({ heading }) => heading));
  const [kept, leftOut] = [filled.filter(({ labelled }) => labelled), filled.filter(({ field }) => !field)];
  if (renamed[0])
    findings.note(`Columns: ${renamed.map(({ heading, field }) => `"${heading}" is ${field}`).join(', ')}`);
  if (kept[0]) findings.note(`Kept in the notes: ${list(kept)}`);
  if (leftOut[0]) findings.note(`Left out: ${list(leftOut)}`);
}

/** Fills in the user's defaults, and asks for each required field that no row gives. False if one is still missing. */
function completeEntries(collection: Collection, entries: Entry[], choices: ImportChoices, findings: Findings) {
  const defaults = choices.defaults ?? {};
  const unknown = Object.keys(defaults).find((field) => !Object.hasOwn(collection.fields, field));
  if (unknown !== undefined) throw new Refusal(`There is no field "${clip(unknown, 40)}".`);

  const isNeeded = (field: string) => entries[0] && entries.every(({ cells }) => !(field in cells) && !cells['id']);
  const missing = requiredFields(collection).filter(isNeeded);
  for (const field of missing) {
    const { choices: options = [], kind } = collection.fields[field] ?? {};
    const answer = defaults[field] || undefined;
    const text = `No column holds the ${field}. Choose its column`;
    if (field !== titleField(collection) && (kind === 'choice' || kind === 'text'))
      findings.ask({
        about: 'defaults',
        field,
        text: `${text}, or one ${field} for all rows.`,
        options: [...options],
        answer,
      });
    else if (!answer)
      findings.refuse(0, `${text}, or start the file with a header such as: ${requiredFields(collection).join(',')}`);
  }
  for (const [field, value] of Object.entries(defaults).filter(([, given]) => given)) {
    findings.note(`Rows with no ${field} get "${clip(value, 40)}"`);
    for (const { cells } of entries) if (!textOf(cells[field])) cells[field] = value;
  }
  return missing.every((field) => defaults[field]);
}

/** Reads a file into rows of the collection's values. What it cannot read, skips or assumes is in the findings. */
export async function readSheet(table: Table, file: SheetFile, choices: ImportChoices, now: Date): Promise<Sheet> {
  const { collection } = table;
  const context = { zone: table.zone, now };
  const mapped = Object.keys(choices.columns ?? {});
  const isKnown = (heading: string) =>
    meaningOf(collection, heading) !== undefined || mapped.some((name) => sameHeading(name, heading));
  const findings = new Findings();
  const grids = (await readFile(file, isKnown, findings)).filter(
    ({ rows, isList }) => isList || rows.some((row) => filledIn(row).length > 0),
  );
  const { grid, header } = chooseGrid(collection, grids, isKnown, choices.sheet);
  const names = grids.flatMap(({ name }) => name ?? []);

  const others = names.filter((name) => name !== grid.name);
  if (others[0]) findings.note(`Only the sheet "${grid.name}" is read, not ${quoteAll(others)}`);
  const body = bodyOf(collection, grid, header.index, choices, findings);
  const { columns } = body;
  noteColumns(columns, findings);
  const sheet: Sheet = { name: grid.name, names, columns, rows: [], findings };
  if (header.known === 0 && header.width > 0) {
    findings.refuse(
      0,
      `No row names the columns. Choose them, or start with a header such as: ${requiredFields(collection).join(',')}`,
    );
    return sheet;
  }

  const entries = entriesOf(collection, body, findings);
  if (!completeEntries(collection, entries, choices, findings)) return sheet;
  const reader = new CellReader(collection, { columns, entries }, context, choices, findings);
  const [fields, required, whole] = [columnsOf(collection), requiredFields(collection), count()];
  const money = fieldOfKind(collection, 'money');
  const quantities = settleQuantities(body, money, choices.prices, findings);
  // A record's amount may be in an earlier currency than the fleet's, and its own export must not change that.
  const isExport = columns.some(({ field }) => field === 'id') && money;
  const stored = new Map((isExport ? await table.all() : []).map((record) => [record.id, record]));

  for (const { row, cells, extras } of entries) {
    const numberIn = async (name: string) =>
      textOf(cells[name]) ? withPlace(name, () => whole.read(textOf(cells[name]), context)) : null;
    const undecided = required.find((field) => reader.isUndecided(field, cells[field]));
    if (undecided) {
      const name = clip(textOf(cells[titleField(collection)]), 40);
      findings.skip(row, `"${name}" has no ${undecided} yet ("${clip(textOf(cells[undecided]), 40)}").`);
      continue;
    }
    await findings.attempt(row, async () => {
      const id = (await numberIn('id')) ?? undefined;
      if (id === 0) throw new Refusal('Ids start at 1.');
      const version = 'version' in cells ? await numberIn('version') : undefined;
      const values: Values = {};
      // An export names every currency once the fleet's is not dollars, so a plain number in one may be dollars.
      const replaced = (field: string) => stored.get(id ?? 0)?.[field] ?? (version ? fromCents(0n) : undefined);
      for (const [field, column] of fields)
        if (field in cells) values[field] = await reader.read(field, column, cells[field], row, replaced(field));
      if (quantities && money && values[money]) values[money] = priceOfAll(String(values[money]), quantities.get(row));
      sheet.rows.push({ row, id, version, values, extras });
    });
  }
  return sheet;
}
