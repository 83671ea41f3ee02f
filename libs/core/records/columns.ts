import { Refusal } from '#errors';
import { findSecret } from '#secrets';
import { clip } from '#text';
import { type DateContext, readWhen, showDay, type When } from './dates.js';
import { readMoney } from './money.js';
import { nameKey } from './names.js';

export const COLUMN_KINDS = ['text', 'notes', 'link', 'choice', 'flag', 'count', 'money', 'day', 'time'] as const;

export type Cell = string | number | boolean | null;

export interface Column<Value extends Cell = Cell> {
  kind: (typeof COLUMN_KINDS)[number];
  /** The value of a blank field. Undefined if the field is required. */
  fallback: Value | undefined;
  choices?: readonly string[];
  /** Other names for the field, in a command or a file's header. */
  aliases?: string[];
  /** The value is the id or the name of a record in another of the bot's collections, so a form offers a picker. */
  refersTo?: { collection: string; by: 'id' | 'name' };
  /** Whether text looks like this field's value, so that it can be typed without a label. */
  recognises?(text: string): boolean;
  /** Parses what a person, a model or a spreadsheet wrote. Parsing the result again gives the same value. */
  read(text: string, context: DateContext): Value | Promise<Value>;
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

/** Dollars, as an exact decimal: "8200.00". */
export const money = () => required('money', readMoney);

async function readDate(typed: string, context: DateContext): Promise<When> {
  if (/^\d{5}(?:[.,]\d+)?$/.test(typed))
    throw new Refusal(`"${typed}" is a spreadsheet's day number. Format that column as dates.`);
  const when = await readWhen(typed, context);
  if (!/^(?:19|2[01])\d\d-/.test(when.day)) throw new Refusal(`Check the year in "${clip(typed, 40)}".`);
  return when;
}

/** YYYY-MM-DD. */
export const day = () =>
  required<string>('day', async (typed, context) => {
    // Programs write a day as its midnight in UTC, which is the day before in America.
    const text = typed.replace(/T00:00(?::00(?:\.0+)?)?Z$/, '');
    return (await readDate(text, { ...context, clock24: true })).day;
  });

/** An instant, as ISO in UTC, so that it sorts as text. */
export const time = () =>
  required<string>('time', async (typed, context) => {
    const when = await readDate(typed, context);
    if (!when.hasTime) throw new Refusal(`What time on ${showDay(when.day)}?`);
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
