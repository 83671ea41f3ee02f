import { Refusal } from '#errors';
import { type Collection, columnsOf, fieldNamed, type Input } from './collection.js';
import { isWhen } from './dates.js';
import { nearest } from './names.js';

/**
 * One part of the typed text, with the separator before it. Separators and labels inside quotation marks are plain
 * text.
 */
const PART = /([;|\n])( *["“][^"“”]*["”] *(?=[;|\n]|$)|[^;|\n]*)/g;
const QUOTED = /^\s*["“]([^"“”]*)["”]\s*$/;
const LABEL = /^\s*([\p{L}_ -]{1,30})[:=](?!\/\/)/u;
const LABEL_WITHOUT_COLON = /^\s*(\p{L}+) (?!(?:of|for|is|are|and) )(?=\S)/u;
/**
 * A label inside a part: after a comma, or after any word but "the", "our" and the like, which make it an ordinary
 * noun.
 */
const INNER_LABEL = /(?:, *|(?<!\b(?:the|an?|our|my|its|their|this|that)) )(\p{L}+(?: date| to)?) ?:(?!\/\/)/giu;

interface Part {
  separator: string;
  text: string;
}

/**
 * Reads "Hang posters; owner: Wren, due: Friday". A part without a label fills the next `unnamed` field, or the field
 * that it looks like. Any further part is added to the one before it, so a title may contain a semicolon.
 */
export function parseFields(collection: Collection, typed: string, unnamed: string[] = []): Record<string, string> {
  const fields: Record<string, string> = {};
  const isFree = (name: string) => !(name in fields);
  const parts = [...`;${typed}`.matchAll(PART)].map(([, separator = '', text = '']): Part => ({ separator, text }));
  let last: string | undefined;
  for (let part = parts.shift(); part; part = parts.shift()) {
    if (!part.text.trim()) continue;
    const next = unnamed.find(isFree);
    // Any words could be a name or a title, so no field is guessed while a text field is still unfilled.
    const mayGuess = !next || collection.fields[next]?.kind !== 'text';
    const [name, value] = labelled(collection, part.text) ??
      (mayGuess ? guessed(collection, part.text, isFree) : undefined) ?? [next, part.text];
    // "date: July 4; time: 9pm" fills one field.
    const isDate = name && ['day', 'time'].includes(collection.fields[name]?.kind ?? '');
    const isOtherHalf = isDate && !isFree(name) && /\btime *[:=]/i.test(typed);
    if (name && !isFree(name) && !isOtherHalf) throw new Refusal(`The ${name} is given twice.`);
    last = name ?? last;
    if (!last) throw new Refusal(`Say which field to change: ${Object.keys(collection.fields).join(', ')}.`);

    const quoted = QUOTED.exec(value)?.[1];
    const end = quoted === undefined ? innerLabelAt(collection, value, last, isFree) : undefined;
    if (end !== undefined) parts.unshift({ separator: '', text: value.slice(end + 1) });
    const own = quoted ?? value.slice(0, end);
    fields[last] = name && !isOtherHalf ? own : `${fields[last]}${part.separator}${own}`;
  }
  return fields;
}

function labelled(collection: Collection, text: string): [string, string] | undefined {
  const [label = '', word = ''] = LABEL.exec(text) ?? [];
  const name = fieldNamed(collection, word);
  return name ? [name, text.slice(label.length)] : undefined;
}

/** Recognises a field that is typed without a colon ("due Friday"), or by its value alone ("done"). */
function guessed(
  collection: Collection,
  text: string,
  isFree: (name: string) => boolean,
): [string, string] | undefined {
  const free = columnsOf(collection).filter(([name]) => isFree(name));
  const [label = '', word = ''] = LABEL_WITHOUT_COLON.exec(text) ?? [];
  if (free.some(([name]) => name === word.toLowerCase())) return [word.toLowerCase(), text.slice(label.length)];

  const slip = LABEL.exec(text)?.[1]?.trim() ?? '';
  const [meant] = nearest(
    slip,
    free.map(([name]) => ({ name })),
  );
  if (meant) throw new Refusal(`There is no field "${slip}". Do you mean ${meant.name}?`);
  const [alike, another] = free.filter(([, column]) => column.recognises?.(text.trim()));
  return alike && !another ? [alike[0], text] : undefined;
}

/** Where another field begins with no semicolon before it. Notes are free text, and run to their end. */
function innerLabelAt(collection: Collection, text: string, current: string, isFree: (name: string) => boolean) {
  if (collection.fields[current]?.kind === 'notes') return undefined;
  return [...text.matchAll(INNER_LABEL)].find(({ 0: label, 1: word = '', index }) => {
    const name = fieldNamed(collection, word);
    if (!name || name === current || !isFree(name)) return false;
    if (label.startsWith(',')) return true;
    // In "Fix battle status: it shows twice", "status:" is part of the title and not a label.
    const [one = '', two = ''] = text.slice(index + label.length).match(/[^\s,]+/g) ?? [];
    const column = collection.fields[name];
    const fits = (value: string) =>
      column?.recognises?.(value) ?? (column?.kind !== 'count' || idIn(value) !== undefined);
    return name === word.toLowerCase() && (fits(one) || fits(`${one} ${two}`));
  })?.index;
}

/** Moves the date that ends "Tents due Sep 1" from one field to `due`, unless that was given. */
export async function withDue(input: Input, field: string): Promise<Input> {
  const [, before, date] = /^(.*[^\s,]),?\s+due\s+(.+)$/is.exec(String(input[field] ?? '').trim()) ?? [];
  return date && !input['due'] && (await isWhen(date)) ? { ...input, [field]: before, due: date } : input;
}

/** The id, if that is all that was typed: "12" or "#12". */
export function idIn(typed: string): number | undefined {
  const digits = /^#?([1-9]\d{0,8})$/.exec(typed.trim())?.[1];
  return digits ? Number(digits) : undefined;
}

/** Reads "12 …" or "#12 …". */
export function parseId(typed: string): { id: number; rest: string } {
  const [head = '', first = ''] = /^([^\s;:,]*)[\s;:,]*/.exec(typed) ?? [];
  const id = idIn(first);
  if (!id) throw new Refusal('Give its number, such as 12.');
  return { id, rest: typed.slice(head.length) };
}

/** For a command that takes one id, and must not quietly act on the first of several. */
export function parseOnlyId(typed: string): { id: number } {
  const { id, rest } = parseId(typed);
  if (rest) throw new Refusal('Give one number, and nothing after it.');
  return { id };
}
