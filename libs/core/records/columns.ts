import { DateTime } from 'luxon';
import { Refusal } from '#errors';
import { findSecret } from '#secrets';
import { clip } from '#text';
import { DOLLARS } from './currencies.js';
import { readChangedWhen } from './date-changes.js';
import { type DateContext, showDay, type When } from './dates.js';
import { readMoney } from './money.js';
import { nameKey } from './names.js';

export const COLUMN_KINDS = ['text', 'notes', 'link', 'choice', 'flag', 'count', 'money', 'day', 'time'] as const;

export type Cell = string | number | boolean | null;

export interface Column<Value extends Cell = Cell> {
  kind: (typeof COLUMN_KINDS)[number];
  /** The value of a blank field. Undefined if the field is required. */
  fallback: Value | undefined;
  choices?: readonly string[];
  /** For money: the currency of an amount that names none. */
  currency?: string;
  /** Other names for the field, in a command or a file's header. */
  aliases?: string[];
  /** The value is the id or the name of a record in another of the bot's collections, so a form offers a picker. */
  refersTo?: { collection: string; by: 'id' | 'name' };
  /** Whether text looks like this field's value, so that it can be typed without a label. */
  recognises?(text: string): boolean;
  /** Parses what a person, a model or a spreadsheet wrote. Parsing the result again gives the same value. `before` is the value that it replaces. */
  read(text: string, context: DateContext, before?: string): Value | Promise<Value>;
}

function required<Value extends Cell>(kind: Column['kind'], read: Column<Value>['read']): Column<Value> {
  return { kind, fallback: undefined, read };
}

function readText(text: string, longest: number): string {
  if (text.length > longest) throw new Refusal(`It is longer than ${longest} characters.`);
  // The guardrail would block every list that showed this record.
  if (findSecret(text)) throw new Refusal('It holds what looks like a secret key.');
  return text;
}

/** One line. */
export const text = () => required('text', (typed) => readText(typed.replace(/\s+/g, ' '), 500));

export const notes = () => required('notes', (typed) => readText(typed.replace(/\r\n?/g, '\n'), 4000));

export function link(): Column<string> {
  const recognises = (typed: string) => /^https?:\/\/\S+$/i.test(typed) && URL.canParse(typed);
  const read = (typed: string) => {
    if (!recognises(typed)) throw new Refusal('A link starts with https:// and has no spaces.');
    return readText(typed, 2000);
  };
  return { ...required('link', read), recognises };
}

export function choice<const Choice extends string>(
  choices: readonly Choice[],
  synonyms: Record<string, NoInfer<Choice>> = {},
): Column<Choice> {
  const spellings = [...choices.map((name) => [name, name] as const), ...Object.entries(synonyms)];
  const known = new Map(spellings.map(([spelling, name]) => [nameKey(spelling), name]));
  const read = (typed: string) => {
    const found = known.get(nameKey(typed));
    if (!found) throw new Refusal(`"${clip(typed, 40)}" is not one of ${choices.join(', ')}.`);
    return found;
  };
  return { ...required('choice', read), choices, recognises: (typed) => known.has(nameKey(typed)) };
}

export const flag = () =>
  required('flag', (typed) => {
    if (/^(?:yes|y|true|1|x)$/i.test(typed)) return true;
    if (/^(?:no|n|false|0)$/i.test(typed)) return false;
    throw new Refusal(`"${clip(typed, 40)}" is not yes or no.`);
  });

/** A whole number, or another record's id. */
export const count = () =>
  required('count', (typed) => {
    const digits = /^#?(\d{1,9})(?:\.0{1,2})?$/.exec(typed)?.[1];
    if (!digits) throw new Refusal(`"${clip(typed, 40)}" is not a whole number.`);
    return Number(digits);
  });

/** An exact decimal with its currency: "8200.00 EUR", or "8200.00" for dollars. */
export function money(currency = DOLLARS): Column<string> {
  return { ...required('money', (typed, _, before) => readMoney(typed, currency, before)), currency };
}

async function readDate(typed: string, context: DateContext, before?: string): Promise<When> {
  if (/^\d{5}(?:[.,]\d+)?$/.test(typed))
    throw new Refusal(`"${typed}" is a spreadsheet's day number. Format that column as dates.`);
  const when = await readChangedWhen(typed, before, context);
  if (!/^(?:19|2[01])\d\d-/.test(when.day)) throw new Refusal(`Check the year in "${clip(typed, 40)}".`);
  return when;
}

const whatTime = (when: When) => new Refusal(`What time on ${showDay(when.day)}?`);

/** Programs write a day as its midnight, often in UTC, which is the day before in America. */
const PROGRAMS_MIDNIGHT = /T00:00(?::00(?:\.0+)?)?Z$|[T ]0?0:00:00(?:\.0+)?$/;
/** A spreadsheet adds this to every day in a column that is formatted for times. */
const SHEETS_MIDNIGHT = / (?:0?0:00|12:00(?::00)? AM)$/i;

/**
 * YYYY-MM-DD. If a time is given it is kept, as in 2027-10-03T21:00-04:00, so the value still starts with its day. A
 * `deadline` lasts to the end of its day, so "tonight" and "EOD" need no time.
 */
export const day = ({ deadline = false } = {}) =>
  required<string>('day', async (typed, context, before) => {
    const text = context.clock24 ? typed.replace(SHEETS_MIDNIGHT, '') : typed;
    const when = await readDate(text.replace(PROGRAMS_MIDNIGHT, ''), context, before);
    if (when.partOfDay && (!deadline || /morning|afternoon/i.test(when.partOfDay))) throw whatTime(when);
    if (!when.hasTime) return when.day;
    return DateTime.fromJSDate(when.at, { zone: context.zone }).toFormat("yyyy-MM-dd'T'HH:mmZZ");
  });

/** An instant, as ISO in UTC, so that it sorts as text. */
export const time = () =>
  required<string>('time', async (typed, context, before) => {
    const when = await readDate(typed, context, before);
    if (!when.hasTime) throw whatTime(when);
    return when.at.toISOString();
  });

export function optional<Value extends Cell>(column: Column<Value>): Column<Value | null> {
  return { ...column, fallback: null };
}

export function orElse<Value extends Cell>(column: Column<Value>, fallback: NoInfer<Value>): Column<Value> {
  return { ...column, fallback };
}

export function referring<Value extends Cell>(column: Column<Value>, collection: string): Column<Value> {
  return { ...column, refersTo: { collection, by: column.kind === 'count' ? 'id' : 'name' } };
}

export function alias<Value extends Cell>(column: Column<Value>, ...aliases: string[]): Column<Value> {
  return { ...column, aliases };
}

/** For text with a recognisable form, such as an email address, which needs no label. Other text needs the label. */
export function lookingLike(column: Column<string>, pattern: RegExp): Column<string> {
  return { ...column, recognises: (typed) => pattern.test(typed) };
}
