import { CsvError, parse } from 'csv-parse/sync';
import { z } from 'zod';
import { checkCount, checkJson } from '#bounds';
import { describeError, Refusal } from '#errors';
import { clip, decodeText } from '#text';
import { type Collection, fieldNamed, requiredFields } from '../collection.js';
import { nameKey } from '../names.js';
import { unguard } from './formulas.js';

const MOST_ROWS = 50_000;
const MOST_CELLS = 2_000_000;
const MOST_JSON_VALUES = 1_000_000;
/** Only filled columns count, because a spreadsheet may add thousands of empty ones. */
const MOST_COLUMNS = 1000;
const DELIMITERS = [',', ';', '\t', '|'];
/** How far down a header may be, under a title and notes. */
const HEADER_WITHIN = 20;

export interface FileRow {
  /** "Row 3", as a spreadsheet numbers it. */
  place: string;
  /** By field name, with `id` and `version` if the file has them. */
  cells: Record<string, string>;
}

const JsonRow = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

const tooManyRows = () => new Refusal(`There are more than ${MOST_ROWS} rows. Split the file.`);
const tooManyColumns = (place: string) => new Refusal(`${place} has more than ${MOST_COLUMNS} columns.`);

/** The rows of a JSON or CSV file, still as text. */
export function readFile(collection: Collection, { name, bytes }: { name: string; bytes: Buffer }): FileRow[] {
  if (/\.(?:xlsx?|ods|numbers)$/i.test(name)) throw new Refusal('Save the sheet as CSV, and import that.');
  const text = decodeText(bytes);
  const damage = text.search(/\ufffd|\0/);
  if (damage >= 0)
    throw new Refusal(
      `Line ${text.slice(0, damage).split('\n', MOST_CELLS).length} is not readable text. Save it as "CSV UTF-8".`,
    );
  const isJson = /\.json$/i.test(name) || (!/\.[ct]sv$/i.test(name) && /^\s*[[{]/.test(text));
  return isJson ? readJson(collection, text) : readCsv(collection, text);
}

function meaningOf(collection: Collection, heading: string): string | undefined {
  return fieldNamed(collection, heading) ?? ['id', 'version'].find((name) => name === nameKey(heading));
}

/**
 * Maps headings to fields, and never drops a value. In a private collection, a value under an unknown heading is added
 * to the notes. The import is refused instead if the collection is public, since every group can read its notes, or if
 * that would overwrite notes that the file does not include.
 */
function rowsOf(collection: Collection, rows: { place: string; pairs: [string, string][] }[]): FileRow[] {
  if (rows.length > MOST_ROWS) throw tooManyRows();
  const meanings = new Map<string, string | undefined>();
  return rows.map(({ place, pairs }) => {
    const cells: FileRow['cells'] = {};
    const extras: [string, string][] = [];
    for (const [heading, value] of pairs) {
      if (!meanings.has(heading)) meanings.set(heading, meaningOf(collection, heading));
      const name = meanings.get(heading);
      if (name && name in cells) throw new Refusal(`${place}: two columns hold the ${name}. Remove one.`);
      if (name) cells[name] = value;
      else if (value.trim()) extras.push([heading.trim(), value]);
    }
    if (extras.length === 0) return { place, cells };
    const hasRoom = collection.private && 'notes' in collection.fields && ('notes' in cells || !cells['id']);
    const homeless = extras.find(([heading]) => !heading || !hasRoom);
    if (homeless) throw new Refusal(`${place}: ${stray(collection, ...homeless)}`);
    const notes = [cells['notes'], ...extras.map((extra) => extra.join(': '))].filter(Boolean).join('; ');
    return { place, cells: { ...cells, notes } };
  });
}

function stray({ fields }: Collection, heading: string, value: string): string {
  if (!heading) return `"${clip(value, 40)}" is under no heading. Put a value that holds a comma in quotes.`;
  return `there is no field "${clip(heading, 40)}". Remove it, or rename it to one of ${Object.keys(fields).join(', ')}.`;
}

function readJson(collection: Collection, text: string): FileRow[] {
  checkJson(text, MOST_JSON_VALUES);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Refusal(`It is not valid JSON: ${describeError(error)}.`);
  }
  // The list may also be wrapped in an object: { "tasks": [...] }.
  const lists =
    json && typeof json === 'object' && !Array.isArray(json) ? Object.values(json).filter(Array.isArray) : [];
  const list: unknown = lists.length === 1 ? lists[0] : json;
  if (!Array.isArray(list)) throw new Refusal('It must be a list of objects, one for each record.');
  if (list.length > MOST_ROWS) throw tooManyRows();
  // Row by row, since zod would gather every fault of the whole file.
  const rows = list.map((given: unknown, index) => {
    const place = `Row ${index + 1}`;
    if (given instanceof Object && Object.keys(given).length > MOST_COLUMNS) throw tooManyColumns(place);
    const row = JsonRow.safeParse(given).data;
    if (!row) throw new Refusal(`${place} must be an object whose values are text, numbers, true, false or null.`);
    return { place, pairs: Object.entries(row).map(([key, value]): [string, string] => [key, `${value ?? ''}`]) };
  });
  return rowsOf(collection, rows);
}

function readCsv(collection: Collection, text: string): FileRow[] {
  const options = { relax_column_count: true, record_delimiter: ['\r\n', '\n', '\r'], trim: true };
  // The header is the row that names the most fields, and its delimiter is the file's.
  const top = text.slice(0, 20_000);
  const [header] = DELIMITERS.flatMap((delimiter) =>
    parse(top, { ...options, delimiter, relax_quotes: true, skip_records_with_error: true, to: HEADER_WITHIN }).map(
      (cells) => ({ delimiter, cells, known: cells.filter((cell) => meaningOf(collection, cell)).length }),
    ),
  ).toSorted((a, b) => b.known - a.known);
  if (!header?.known)
    throw new Refusal(`No row names the columns. Start with a header such as: ${requiredFields(collection).join(',')}`);

  checkCount(text, new RegExp(`[${header.delimiter}\n]`, 'g'), MOST_CELLS, 'cells');
  let lines: string[][];
  try {
    const to = MOST_ROWS * 2;
    lines = parse(text, { ...options, delimiter: header.delimiter, relax_quotes: true, to });
    if (lines.length === to) throw tooManyRows();
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Refusal(`Row ${Number(error['records']) + 1} has a quotation mark that is not closed properly.`);
  }
  const headerLine = header.cells.join();
  const isHeader = (cells: string[]) => cells.join() === headerLine;
  const start = lines.findIndex(isHeader);
  const rows = lines.flatMap((cells, index) => {
    if (index <= start || isHeader(cells) || cells.every((cell) => !cell.trim())) return [];
    const place = `Row ${index + 1}`;
    if (cells.filter(Boolean).length > MOST_COLUMNS) throw tooManyColumns(place);
    const pairs = cells.flatMap((cell, column): [string, string][] => {
      const heading = header.cells[column] ?? '';
      return heading || cell ? [[heading, unguard(cell)]] : [];
    });
    return [{ place, pairs }];
  });
  return rowsOf(collection, rows);
}
