import { Refusal } from '#errors';
import { clip } from '#text';
import { DAY_MS } from '#time';
import { type Collection, columnsOf, withPlace } from '../collection.js';
import type { Cell, Column } from '../columns.js';
import { type DateContext, type DateOrder, orderShownBy } from '../dates.js';
import { type DecimalMark, isThousandsOrFraction, markShownBy, plainAmount } from './amounts.js';
import type { Entry } from './entries.js';
import type { Findings } from './findings.js';
import { type SheetCell, textOf } from './grid.js';
import { isTimeOfDay } from './headings.js';
import { type SheetColumn, TICKED } from './layout.js';
import type { ImportChoices } from './report.js';
import { unitInHeading, withUnit } from './units.js';

const UNDECIDED = /^(?:tb[dac]|t\.b\.[dac]\.?|n\/?a|unknown|none|not set|\?+|[-–—]+)$/i;
const FAILED_FORMULA = /^#(?:(?:DIV\/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR|UNCALCULATED)!|NAME\?|N\/A)$/;
const TWO_WAY_DATE = /(?<![\d:/.-])(0?[1-9]|1[0-2])(?:([.-])(?=\d\d?\2\d\d)|\/)(0?[1-9]|1[0-2])(?![\d:])/;
const MONTH = String.raw`\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`;
const NAMES_A_MONTH = new RegExp(String.raw`${MONTH}|\d/\d`, 'i');
const HAS_YEAR = new RegExp(String.raw`\d{4}|\d[/.-]\d+[/.-]\d|\d[ -]${MONTH}[ -]\d\d(?![:\d]| ?[ap]m)`, 'i');
const DAY_NUMBER = /^[3-6]\d{4}(?:[.,]\d+)?$/;
/** A spreadsheet's day number for 1970-01-01. */
const UNIX_EPOCH_DAY = 25_569;

const isDated = ({ kind }: Column) => kind === 'day' || kind === 'time';
const theOnly = <Value>(values: (Value | undefined)[]) => {
  const distinct = new Set(values.filter((value) => value !== undefined));
  return distinct.size === 1 ? [...distinct][0] : undefined;
};

interface Reading {
  value: Cell;
  /** What was assumed. */
  note?: string;
}

/** Reads cells as a sheet writes them, which differs in a few ways from what people type in a chat. */
export class CellReader {
  private readonly order?: DateOrder;
  private readonly mark?: DecimalMark;
  /** Sheets repeat their dates, which are slow to parse. */
  private readonly dates = new Map<string, Promise<Reading>>();
  private readonly units = new Map<string, string>();

  constructor(
    private readonly collection: Collection,
    private readonly sheet: { columns: SheetColumn[]; entries: Entry[] },
    private readonly context: DateContext & { now: Date },
    choices: ImportChoices,
    private readonly findings: Findings,
  ) {
    this.order = this.settleOrder(choices.dates);
    this.mark = this.settleMark(choices.decimal);
  }

  /** Whether the cell says that its value is not known yet. In a text field, "TBD" is simply the text. */
  isUndecided(field: string, cell: SheetCell): boolean {
    const [column, text] = [this.collection.fields[field], textOf(cell)];
    if (!column || column.kind === 'text' || column.kind === 'notes' || column.recognises?.(text)) return false;
    if (column.kind === 'money' && /^[-–—]$/.test(text)) return false;
    return UNDECIDED.test(text) || (column.kind === 'time' && /\btb[dac]\b/i.test(text));
  }

  async read(field: string, column: Column, cell: SheetCell, row: number, stored?: Cell): Promise<Cell> {
    const isUndecided = this.isUndecided(field, cell);
    if (isUndecided) this.findings.note(`"${clip(textOf(cell), 40)}" is read as no ${field}`, row);
    if (isUndecided || !textOf(cell)) return column.fallback ?? null;
    const { value, note } = await withPlace(field, () => this.readFilled(field, column, cell, stored));
    if (note) this.findings.note(note, row);
    return value;
  }

  private async readFilled(field: string, column: Column, cell: SheetCell, stored?: Cell): Promise<Reading> {
    const text = textOf(cell);
    if (FAILED_FORMULA.test(text) && column.kind !== 'notes')
      throw new Refusal(`The cell shows ${text} instead of a value. Correct it in the spreadsheet, and save again.`);
    if (isDated(column)) {
      const key = `${field} ${text}`;
      const reading = this.dates.get(key) ?? this.readDate(column, this.withUnit(field, column, text));
      this.dates.set(key, reading);
      return reading;
    }
    if (column.kind === 'money') {
      const amount = plainAmount(cell, this.mark);
      const value = await column.read(this.withUnit(field, column, amount.text), this.context, stored?.toString());
      return { value, note: amount.isRounded ? 'Amounts are rounded to whole cents' : undefined };
    }
    return { value: await column.read(column.kind === 'flag' && TICKED.test(text) ? 'yes' : text, this.context) };
  }

  private async readDate(column: Column, text: string): Promise<Reading> {
    const context = { ...this.context, order: this.order, clock24: true };
    if (isTimeOfDay(text)) throw new Refusal(`"${text}" has no date.`);
    if (DAY_NUMBER.test(text)) {
      const minutes = Math.round((Number(text.replace(',', '.')) - UNIX_EPOCH_DAY) * 24 * 60);
      const local = new Date(minutes * 60_000).toISOString().slice(0, 16).replace('T00:00', '');
      return { value: await column.read(local, context), note: "Numbers are read as Excel's day numbers" };
    }
    if (HAS_YEAR.test(text)) return { value: await column.read(text, context) };
    if (!NAMES_A_MONTH.test(text))
      return { value: await column.read(text, context), note: 'Dates such as "Friday" are counted from today' };

    // The next such date after half a year ago is the nearest one. A weekday may fit only the coming one.
    const halfYearAgo = new Date(context.now.getTime() - 182 * DAY_MS);
    const value = await Promise.resolve(column.read(text, { ...context, now: halfYearAgo })).catch(() =>
      column.read(text, context),
    );
    return { value, note: `Dates without a year are read as the nearest such date, in ${String(value).slice(0, 4)}` };
  }

  /** A currency or a time zone in a heading belongs to each cell under it. */
  private withUnit(field: string, column: Column, text: string): string {
    const headings = () => this.sheet.columns.filter((other) => other.field === field && !other.isUnit);
    const unit =
      this.units.get(field) ??
      headings()
        .map(({ heading }) => unitInHeading(column, heading))
        .find(Boolean);
    this.units.set(field, unit ?? '');
    return withUnit(column, text, unit ?? '');
  }

  private textsWhere(isWanted: (column: Column) => boolean): string[] {
    const fields = columnsOf(this.collection).filter(([, column]) => isWanted(column));
    const cells = fields.flatMap(([field]) => this.sheet.entries.map((entry) => entry.cells[field]));
    return [...new Set(cells.filter((cell) => typeof cell === 'string'))].filter(({ length }) => length <= 100);
  }

  /** One date such as 25/12/2027 decides how all of the file's dates are read. Dates with dots are day-first. */
  private settleOrder(chosen?: DateOrder): DateOrder | undefined {
    const texts = this.textsWhere(isDated);
    const doubtful = texts.filter((text) => {
      const [, first, , second] = TWO_WAY_DATE.exec(text) ?? [];
      return first && Number(first) !== Number(second);
    });
    if (!doubtful[0]) return chosen;
    const byDots = doubtful.every((text) => /\d\.\d+\.\d/.test(text)) ? 'day first' : undefined;
    const shown = texts.flatMap((text) => orderShownBy(text) ?? []);
    const order = chosen ?? (shown.length > 0 ? theOnly(shown) : byDots);
    const text = `Does "${doubtful[0]}" have the day or the month first?`;
    this.findings.ask({ about: 'dates', text, options: ['day first', 'month first'], answer: order });
    if (order) this.findings.note(`Dates such as "${doubtful[0]}" are read ${order}`);
    return order;
  }

  private settleMark(chosen?: DecimalMark): DecimalMark | undefined {
    const texts = this.textsWhere(({ kind }) => kind === 'money');
    const shown = theOnly(texts.map(markShownBy));
    const withPoint = texts.find((text) => isThousandsOrFraction(text, '.'));
    // "1,234" is thousands, unless an amount such as "49,50" casts doubt on that.
    const doubtful = withPoint ?? texts.find((text) => shown === 'comma' && isThousandsOrFraction(text, ','));
    if (!doubtful) return chosen;
    const mark = chosen ?? (withPoint ? shown : undefined);
    const text = `Is the decimal mark a comma, so that "${doubtful}" is ${withPoint ? 'thousands' : 'a fraction'}, or a point?`;
    this.findings.ask({ about: 'decimal', text, options: ['comma', 'point'], answer: mark });
    if (mark) this.findings.note(`Amounts such as "${doubtful}" are read with a decimal ${mark}`);
    return mark;
  }
}
