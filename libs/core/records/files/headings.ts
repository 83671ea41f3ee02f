import { type Collection, columnsOf, requiredFields } from '../collection.js';
import type { Column } from '../columns.js';
import { folded, nameKey } from '../names.js';

/** What a heading says about its column. */
export interface Meaning {
  /** A field, `id` or `version`. */
  field: string;
  /** Of several columns for one field, the one with the lowest rank is used. */
  rank: number;
  /** The column holds only a part of the value, such as a last name. Parts are joined in this order. */
  part?: 1 | 2 | 3;
  joiner?: string;
}

const LONGEST = 80;

/**
 * Headings that sheets use for a field of this name, besides its aliases. Notes have none, because a column such as
 * "Comments" may not be meant for members.
 */
const SYNONYMS: Record<string, string[]> = {
  title: ['to do', 'action', 'action item', 'item', 'what', 'activity', 'job'],
  name: ['line item', 'payee', 'supplier', 'donor', 'source', 'person', 'what'],
  owner: ['responsible', 'assigned', 'lead'],
  due: ['due by', 'due on', 'by when', 'when', 'deadline'],
  status: ['state', 'progress'],
  amount: ['price', 'unit price', 'unit cost', 'sum', 'value'],
  kind: ['income expense', 'income or expense', 'in out'],
  phone: ['telephone', 'cell', 'cell phone', 'mobile phone'],
  company: ['business'],
  role: ['job title'],
  starts: ['from', 'begins', 'date time', 'date and time'],
  ends: ['until', 'to'],
};

/** Words that add nothing to the rest of a heading, as in "Company name", "Start date" or "Phone 1 - Value". */
const FILLER = /\b(?:name|date|time|day|and|no|number|address|primary|value|total|1)\b/g;
const TOTAL = /^(?:line )?total(?: (?:cost|amount|price))?$/;
const NAME_PARTS = [/^(?:first|given|fore) ?name$|^first$/, /^middle ?name$/, /^(?:last|family|sur) ?name$|^last$/];
const SIDE = /^(.+) (?:([1a])|[2b])$/;

/** The heading in lower case, without punctuation or a remark in brackets. */
function wordsOf(heading: string): string {
  const text = folded(heading).replace(/(?<=\S\s*)\([^()]*\)/g, ' ');
  return (text.match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
}

const indexes = new WeakMap<Collection, Map<string, Meaning>>();

/** Every name of the collection's fields. Where two fields share one, the field's own name wins over a synonym. */
function namesOf(collection: Collection): Map<string, Meaning> {
  const known = indexes.get(collection);
  if (known) return known;
  const names = columnsOf(collection).flatMap(([field, { aliases = [] }]) => [
    ...[field, ...aliases].map((name, rank) => [nameKey(name), { field, rank }] as const),
    ...(SYNONYMS[field] ?? []).map((name) => [nameKey(name), { field, rank: 50 }] as const),
  ]);
  const index = new Map(names.toSorted(([, a], [, b]) => b.rank - a.rank));
  indexes.set(collection, index);
  return index;
}

const named = (collection: Collection, words: string) => namesOf(collection).get(words.replaceAll(' ', ''));

export function fieldOfKind(collection: Collection, kind: Column['kind']): string | undefined {
  return columnsOf(collection).find(([, column]) => column.kind === kind)?.[0];
}

export const titleField = (collection: Collection) =>
  requiredFields(collection).find((field) => field === 'name') ?? requiredFields(collection)[0] ?? '';

export const isTimeOfDay = (text: string) =>
  /^(?:noon|midnight|\d\d?(?:[:h]\d\d(?::\d\d)?|(?:\.\d\d)?(?=\s?[ap]))\s?(?:[ap]\.?m?\.?)?)(?: [a-z]{2,4})?$/i.test(
    text,
  );

/** `values` are the column's filled cells. */
export function meaningOf(collection: Collection, heading: string, values: string[] = []): Meaning | undefined {
  if (heading.length > LONGEST) return undefined;
  const words = wordsOf(heading);
  if (words === 'id' || words === 'version') return { field: words, rank: 0 };

  // Beside a total, a cost is the price of one.
  const money = fieldOfKind(collection, 'money');
  if (money && TOTAL.test(words)) return { field: money, rank: 0.5 };

  const namePart = NAME_PARTS.findIndex((pattern) => pattern.test(words)) + 1;
  if (namePart && 'name' in collection.fields) return { field: 'name', rank: 0.5, part: namePart as 1 | 2 | 3 };

  // "Artist 1" and "Artist 2" are the two sides of a field called artists.
  const [, side, isFirst] = SIDE.exec(words) ?? [];
  if (side && collection.fields[`${side}s`]?.kind === 'text')
    return { field: `${side}s`, rank: 0.5, part: isFirst ? 1 : 2, joiner: ' vs ' };

  const exact = named(collection, words);
  const meaning = exact ?? named(collection, words.replace(FILLER, ''));
  if (!meaning) return undefined;
  const { kind } = collection.fields[meaning.field] ?? {};
  const rank = meaning.rank + (exact ? 0 : 20);
  // A date and a time of day may be in two columns, and only their cells show which is which.
  const isClock = values.some(isTimeOfDay) && values.every((value) => isTimeOfDay(value) || !/\d/.test(value));
  return kind === 'time' || kind === 'day' ? { ...meaning, rank, part: isClock ? 2 : 1 } : { ...meaning, rank };
}

/** The choice that a heading, a section's title or a sheet's name stands for, as "Expenses" does. */
export function choiceNamed(collection: Collection, text: string): { field: string; value: string } | undefined {
  if (text.length > LONGEST) return undefined;
  const words = wordsOf(text);
  for (const [field, column] of columnsOf(collection)) {
    const value = column.choices && [words, words.replace(/s$/, '')].find((word) => column.recognises?.(word));
    if (value) return { field, value };
  }
  return undefined;
}
