import { clip } from '#text';
import { type Collection, columnsOf, requiredFields } from '../collection.js';
import { roughAmount } from './amounts.js';
import { filledIn, MOST_COLUMNS, MOST_ROWS, type SheetCell, textOf, tooManyColumns, tooManyRows } from './grid.js';
import { choiceNamed, fieldOfKind, meaningOf, titleField } from './headings.js';
import { isRowNumbers, type SheetColumn, TICKED } from './layout.js';
import type { Findings } from './findings.js';
import { type Figures, Totals } from './totals.js';
import { asText, withUnit } from './units.js';

/** A row that stands for a record, with its cells by field. */
export interface Entry {
  row: number;
  cells: Record<string, SheetCell>;
  /** Headings and values of the columns that join the notes. */
  extras: [string, string][];
}

export interface Body {
  /** `row` is the number that a spreadsheet shows. */
  rows: { row: number; cells: SheetCell[] }[];
  columns: SheetColumn[];
  /** How many cells the header has. */
  width: number;
  /** The sheet's name. */
  name?: string;
  isList?: boolean;
}

const NUMERIC = /^[-−(]?\s*(?:\p{Sc}|[A-Z]{3})?\s*[-−(]?[\d\s.,'’]*[\d-]\)?\s*(?:\p{Sc}|[A-Z]{3}|%)?$/u;
/** What an unused row of a template holds: an empty checkbox, or a formula's zero. */
const UNUSED = /^(?:false|\p{Sc}?\s*(?:0(?:[.,]0+)?|-)\s*\p{Sc}?)$/iu;
const FOOTNOTE =
  /^(?:[*#] |\*\p{L}|(?:notes?|source):|(?:generated|exported|printed|last updated)(?::| on | by | at | \d)|page \d+ of)/iu;

const SECTION = /^(?:week|day|phase|part|section|sprint) \d+$|^(?:before|during|after) the \p{L}+$/iu;

const isInCapitals = (text: string) => text !== text.toLowerCase() && text === text.toUpperCase();
const isNumeric = (text: string) => text.length < 40 && NUMERIC.test(text);

/** Whether a later row is the header again, perhaps in other words: "Vendor, Cost" under "Sponsor, Amount". */
export function isHeaderAgain(collection: Collection, header: SheetCell[], cells: SheetCell[]): boolean {
  const same = (cell: SheetCell, index: number) => {
    const [text, heading] = [textOf(cell), textOf(header[index])];
    if (text === heading) return true;
    const field = cells.length > 1 && meaningOf(collection, heading)?.field;
    return Boolean(field) && field === meaningOf(collection, text)?.field;
  };
  return filledIn(cells).length === filledIn(header).length && cells.every(same);
}

function entryOf(collection: Collection, columns: SheetColumn[], row: number, source: SheetCell[]): Entry {
  const { cells, extras }: Omit<Entry, 'row'> = { cells: {}, extras: [] };
  for (const { index, heading, field, labelled, isUnit, implies, joiner } of columns) {
    const [cell, text] = [source[index], textOf(source[index])];
    if (!field || cell === undefined) continue;
    if (labelled) {
      extras.push([heading, text]);
    } else if (isUnit) {
      // The unit applies to every field of its kind, such as a start and an end.
      for (const [name, column] of columnsOf(collection))
        if (column.kind === collection.fields[field]?.kind && name in cells)
          cells[name] = withUnit(column, asText(cells[name]), text);
    } else if (implies?.field === field) {
      cells[field] = TICKED.test(text) ? implies.value : (cells[field] ?? '');
    } else if (implies && UNUSED.test(text)) {
      cells[field] ||= '';
    } else {
      const earlier = textOf(cells[field]);
      const between = joiner ?? (field === 'notes' ? '; ' : implies ? ' and ' : ' ');
      cells[field] = earlier ? [earlier, text].filter(Boolean).join(between) : cell;
      if (implies && text) cells[implies.field] = implies.value;
    }
  }
  return { row, cells, extras };
}

function figuresOf(collection: Collection, texts: string[], amount: SheetCell): Figures {
  const [label = '', ...rest] = texts.filter((text) => !isNumeric(text));
  const choices = rest.filter((text) =>
    Object.values(collection.fields).some((c) => c.choices && c.recognises?.(text)),
  );
  return {
    label,
    hasChoices: choices.length > 0,
    hasDetails: rest.length > choices.length,
    hasNumbers: texts.some(isNumeric),
    amount: roughAmount(amount),
  };
}

/** The rows that stand for records. Totals, section titles and footnotes are reported as skipped. */
export function entriesOf(collection: Collection, body: Body, findings: Findings): Entry[] {
  const columns = body.columns.toSorted((a, b) => (a.part ?? 0) - (b.part ?? 0));
  const numbering = columns.find(isRowNumbers)?.index;
  const [title, money = ''] = [titleField(collection), fieldOfKind(collection, 'money')];
  const required = requiredFields(collection);
  const totals = new Totals();
  const sectionNamed = (text = '') => {
    const choice = choiceNamed(collection, text);
    return choice && required.includes(choice.field) ? { ...choice, text } : undefined;
  };
  let section = sectionNamed(body.name);

  const textsIn = (cells: SheetCell[] = []) => filledIn(cells.filter((_, index) => index !== numbering));

  /** A name alone may be a whole record, so it is a title only if it looks like one and stands above fuller rows. */
  function isSectionTitle(name: string, at: number): boolean {
    const [previous, { row = 0 } = {}, next] = [body.rows[at - 1], body.rows[at], body.rows[at + 1]];
    const below = textsIn(next?.cells);
    if (below.length < 2) return false;
    const startsBlock = !previous || previous.row < row - 1;
    const standsOut = SECTION.test(name) || (isInCapitals(name) && !below.every(isInCapitals));
    return name.endsWith(':') || (startsBlock && standsOut);
  }

  /** Why the row is no record. Only the cells of used columns are quoted, because members may see the answer. */
  function whyNoRecord({ cells, row }: Entry, texts: string[], at: number): string | undefined {
    const [first = '', second] = texts;
    const name = textOf(cells[title]);
    const quoted = name ? ` ("${clip(name, 40)}")` : '';
    if (!name && texts.every((text) => UNUSED.test(text))) return 'an unused row';
    if (totals.isTotal(figuresOf(collection, texts, cells[money]))) return `a total${quoted}`;
    if (second !== undefined || isNumeric(first)) return undefined;
    if (columns.length > 1 && FOOTNOTE.test(first)) return `a note${quoted}`;
    if (name && required.length === 1 && !isSectionTitle(name, at)) {
      if (columns.length > 1) findings.note(`A row with only a ${title} is read as a record, not as a heading`, row);
      return undefined;
    }
    section = sectionNamed(first) ?? section;
    totals.startSection();
    return `a heading or a note${quoted}, with no other cell filled`;
  }

  const entries: Entry[] = [];
  for (const [at, { row, cells }] of body.rows.entries()) {
    const texts = textsIn(cells);
    if (texts.length > MOST_COLUMNS) throw tooManyColumns(row);
    const entry = entryOf(collection, columns, row, cells);
    const isSurelyRecord = body.isList || /^#?\d/.test(textOf(entry.cells['id']));
    const reason = isSurelyRecord ? undefined : whyNoRecord(entry, texts, at);
    const [stray] = filledIn(cells.slice(body.width));
    if (reason) {
      findings.skip(row, `It is ${reason}.`);
    } else if (stray) {
      findings.refuse(row, `"${clip(stray, 40)}" is under no heading. Put a value that holds a comma in quotes.`);
    } else {
      if (section && !textOf(entry.cells[section.field])) {
        entry.cells[section.field] = section.value;
        findings.note(`The ${section.field} is taken from the title "${section.text}"`, row);
      }
      if (entries.push(entry) > MOST_ROWS) throw tooManyRows();
    }
  }
  return entries;
}
