import { sentenceOf } from './sentence.js';
import type { Mention } from './stale.js';

/** How likely it is that a value in a post came from the changed record. Only a `sure` value is replaced. */
export type Ownership = 'sure' | 'possible' | 'unrelated';

/** A record's line, as it reads now or as it used to. */
export interface Line {
  id: number;
  text: string;
  nameWords: string[];
}

export interface Setting {
  text: string;
  question: string;
  /** The post or its turn speaks of this kind of record. */
  isOnTopic: boolean;
  lines: Line[];
}

const FILLERS = new Set('an and at by for from in is it of on or the to vs we with'.split(' '));

const wordsOf = (text: string) => (text.toLowerCase().match(/\p{L}{2,}/gu) ?? []).filter((word) => !FILLERS.has(word));

/** The first part of a line that is not an amount. */
export function nameIn(line: string): string {
  const parts = line.replace(/^#\d+ /, '').split(/ · |\n/);
  return parts.find((part) => !/^-?(?:\p{L}{0,3} ?\p{Sc}|[A-Z]{3}\s)\s?\d|^[\d,.]+\s[A-Z]{3,}\b/u.test(part)) ?? '';
}

export const lineOf = (id: number, text: string): Line => ({ id, text, nameWords: wordsOf(nameIn(text)) });

/** The records that a text names. "Kai vs Wren" does not also name "Kai vs Juno". */
function namedIn(text: string, lines: Line[]): Line[] {
  const words = new Set(wordsOf(text));
  const hits = lines
    .map((line) => ({ line, found: line.nameWords.filter((word) => words.has(word)) }))
    .filter(({ found }) => found.length > 0);
  const names = [...new Map(hits.map(({ found }) => [found.join(), found])).values()];
  const isPartOfAnother = (found: string[]) =>
    names.some((name) => name.length > found.length && found.every((word) => name.includes(word)));
  return hits.filter(({ found }) => !isPartOfAnother(found)).map(({ line }) => line);
}

/** `id` is the record that used to have the value. It is undefined if the value was one of the table's totals. */
export function ownershipOf({ stated, was }: Mention, id: number | undefined, setting: Setting): Ownership {
  const { text, question, isOnTopic, lines } = setting;
  const { before, after } = sentenceOf(text, stated);
  const named = namedIn(`${before} ${after}`, lines);
  const isThis = (line: Line) => line.id === id;
  const isRival = (line: Line) => line.id !== id && line.text.includes(was.text);

  if (id === undefined) return named.some(isRival) ? 'unrelated' : lines.some(isRival) ? 'possible' : 'sure';

  const number = /#(\d+)[^#\n]*$/.exec(text.slice(0, stated.start))?.[1];
  if (number) return Number(number) === id && (isOnTopic || named.some(isThis)) ? 'sure' : 'unrelated';
  if (named.some(isThis)) return named.some(isRival) ? 'possible' : 'sure';
  if (named.length > 0) return 'unrelated';

  // Its sentence names no record, so the value may belong to something else, such as the time that doors open.
  if (namedIn(`${text} ${question}`, lines).some(isThis)) return 'possible';
  return !lines.some(isRival) && (isOnTopic || (stated.kind !== 'date' && stated.kind !== 'time'))
    ? 'possible'
    : 'unrelated';
}
