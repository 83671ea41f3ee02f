import { Refusal } from '#errors';
import { findSecret } from '#secrets';
import { clip } from '#text';
import { type Collection, requiredFields } from '../collection.js';
import { nameKey } from '../names.js';
import { letterOf, MOST_COLUMNS, type SheetCell, textOf } from './grid.js';
import { choiceNamed, fieldOfKind, type Meaning, meaningOf, titleField } from './headings.js';
import { kindsWithUnitIn } from './units.js';

/** One column of a sheet, and where its cells go. */
export interface SheetColumn {
  index: number;
  /** Unique in its sheet. A column without a heading is called "column E". */
  heading: string;
  /** Its filled cells. */
  values: string[];
  /** Undefined if the column is left out. */
  field?: string;
  part?: number;
  joiner?: string;
  /** Its cells join the notes as "Heading: value". */
  labelled?: boolean;
  /** Its cells are the currency or the time zone of the field's own column. */
  isUnit?: boolean;
  /** The choice that a filled cell stands for: a tick under "Done", or an amount under "Income". */
  implies?: { field: string; value: string };
}

const NOTES_ROOM = 4000;
const ROW_NUMBERS = /^(?:#|no\.?|nr\.?|row|column A)$/i;
export const TICKED = /^(?:yes|y|true|x|✓|✔\ufe0f?|✅|☑\ufe0f?)$/iu;
const UNTICKED = /^(?:no|n|false|☐)$/i;

export const sameHeading = (a: string, b: string) => a === b || (nameKey(a) !== '' && nameKey(a) === nameKey(b));

export const isRowNumbers = ({ heading, values }: SheetColumn) =>
  ROW_NUMBERS.test(heading) && values.every((value) => /^\d+\.?$/.test(value));

function columnsIn(header: SheetCell[], body: SheetCell[][]): SheetColumn[] {
  const values = header.map((): string[] => []);
  for (const row of body)
    row.forEach((cell, index) => {
      if (textOf(cell)) values[index]?.push(textOf(cell));
    });
  const seen = new Set<string>();
  const columns = values.flatMap((filled, index) => {
    const text = clip(textOf(header[index]).replace(/\s+/g, ' '), 100);
    if (!text && filled.length === 0) return [];
    const place = `column ${letterOf(index)}`;
    const heading = seen.has(text) ? `${text} (${place})` : text || place;
    seen.add(heading);
    return { index, heading, values: filled };
  });
  if (columns.length > MOST_COLUMNS) throw new Refusal(`It has more than ${MOST_COLUMNS} columns.`);
  return columns;
}

/** Applies the user's own mapping, and returns the columns that it does not mention. */
function applyChosen(collection: Collection, columns: SheetColumn[], chosen: Record<string, string>): SheetColumn[] {
  const fields = [...Object.keys(collection.fields), 'id', 'version'];
  const rest = new Set(columns);
  for (const [heading, typed] of Object.entries(chosen)) {
    const column =
      columns.find((other) => other.heading === heading) ??
      columns.find((other) => sameHeading(other.heading, heading));
    if (!column) throw new Refusal(`There is no column "${clip(heading, 40)}".`);
    rest.delete(column);
    if (!typed) continue;
    const field = fields.find((name) => name === typed.toLowerCase());
    if (!field) throw new Refusal(`There is no field "${clip(typed, 40)}". The fields are ${fields.join(', ')}.`);
    const meaning = meaningOf(collection, column.heading, column.values);
    Object.assign(column, meaning?.field === field ? meaning : { field, labelled: field === 'notes' });
  }
  return [...rest];
}

/** Gives each field its best column, or the best one for each of its parts. Notes take every column that names them. */
function applyMeanings(collection: Collection, columns: SheetColumn[], isTaken: (field: string) => boolean): void {
  const candidates = columns
    .flatMap((column) => {
      const meaning = meaningOf(collection, column.heading, column.values);
      return meaning && (meaning.field === 'notes' || !isTaken(meaning.field)) ? { column, meaning } : [];
    })
    // Ids such as "T-01" are the sheet's own.
    .filter(({ column, meaning }) => meaning.field !== 'id' || !column.values.every((id) => /^\p{L}/u.test(id)))
    .toSorted((a, b) => Number(!a.column.values[0]) - Number(!b.column.values[0]) || a.meaning.rank - b.meaning.rank);
  const used: Meaning[] = [];
  for (const { column, meaning } of candidates) {
    const { field, part } = meaning;
    const clashes = (other: Meaning) => other.field === field && (!part || !other.part || part === other.part);
    if (field !== 'notes' && used.some(clashes)) continue;
    used.push(meaning);
    Object.assign(column, meaning);
  }
}

/** Reads a column of ticks under "Paid" as a status, and amounts under "Income" and "Expenses" as two kinds. */
function applyChoiceHeadings(collection: Collection, columns: SheetColumn[], isTaken: (field: string) => boolean) {
  const money = fieldOfKind(collection, 'money');
  const needsAmount = money && !isTaken(money);
  for (const column of columns) {
    const implies = column.field ? undefined : choiceNamed(collection, column.heading);
    if (!implies || isTaken(implies.field)) continue;
    if (column.values[0] && column.values.every((value) => TICKED.test(value) || UNTICKED.test(value)))
      Object.assign(column, { field: implies.field, implies });
    else if (needsAmount && requiredFields(collection).includes(implies.field))
      Object.assign(column, { field: money, implies });
  }
}

/** Joins a column such as "Currency" to the amount or the time that it belongs to. */
function applyUnitHeadings(collection: Collection, columns: SheetColumn[], isTaken: (field: string) => boolean) {
  for (const column of columns.filter(({ field }) => !field)) {
    const fields = kindsWithUnitIn(column.heading).map((kind) => fieldOfKind(collection, kind));
    const field = fields.find((name) => name && isTaken(name));
    if (field) Object.assign(column, { field, isUnit: true, part: Infinity });
  }
}

/** Keeps the other columns in the notes, as far as they fit. Only for a private collection, which no member reads. */
function keepInNotes(all: SheetColumn[], others: SheetColumn[]): void {
  const widthOf = ({ heading, values }: SheetColumn) =>
    values.reduce((most, { length }) => Math.max(most, length), 0) + `; ${heading}: `.length;
  let room = all.reduce((left, column) => left - (column.field === 'notes' ? widthOf(column) : 0), NOTES_ROOM);
  for (const column of others) {
    if (!column.values[0] || isRowNumbers(column) || widthOf(column) > room) continue;
    if (column.values.some((value) => findSecret(`${column.heading}: ${value}`))) continue;
    room -= widthOf(column);
    Object.assign(column, { field: 'notes', labelled: true });
  }
}

/** Decides which field each column fills. `chosen` maps headings to fields, or to '' for a column to leave out. */
export function layOut(
  collection: Collection,
  header: SheetCell[],
  body: SheetCell[][],
  chosen: Record<string, string> = {},
): SheetColumn[] {
  const columns = columnsIn(header, body);
  const isTaken = (field: string) => columns.some((column) => column.field === field);
  const open = applyChosen(collection, columns, chosen);
  applyMeanings(collection, open, isTaken);
  applyChoiceHeadings(collection, open, isTaken);
  applyUnitHeadings(collection, open, isTaken);

  const title = titleField(collection);
  const description = open.find(({ heading }) => nameKey(heading) === 'description');
  if (description && !isTaken(title) && !isTaken('id')) description.field = title;

  const unknown = open.filter(({ field }) => !field);
  if (collection.private && 'notes' in collection.fields) keepInNotes(columns, unknown);
  return columns;
}
