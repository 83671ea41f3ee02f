import { Refusal } from '#config';
import { type Collection, fieldNamed } from './collection.js';

/**
 * Reads "Hang posters; owner: Wren; due: Friday". Parts without a name fill the `unnamed` fields in order. Any more
 * belong to the part before them, so a semicolon in a title loses nothing.
 */
export function parseFields(collection: Collection, typed: string, unnamed: string[] = []): Record<string, string> {
  const fields: Record<string, string> = {};
  const pieces = typed.split(/([;|\n])/);
  let last: string | undefined;
  for (let index = 0; index < pieces.length; index += 2) {
    const part = pieces[index] ?? '';
    if (!part.trim()) continue;
    const [label = '', word = ''] = /^\s*([\p{L}_ -]{1,30})[:=]/u.exec(part) ?? [];
    const named = fieldNamed(collection, word);
    const name = named ?? unnamed.find((field) => !(field in fields));
    if (name && name in fields) throw new Refusal(`The ${name} is given twice.`);
    if (name) fields[(last = name)] = named ? part.slice(label.length) : part;
    else if (last) fields[last] += `${pieces[index - 1]}${part}`;
    else throw new Refusal(`Say which field to change: ${Object.keys(collection.fields).join(', ')}.`);
  }
  return fields;
}

/** Reads "12 …" or "#12 …". */
export function parseId(typed: string): { id: number; rest: string } {
  const [head, digits] = /^#?(\d{1,9})(?:[\s;:]+|$)/.exec(typed) ?? [];
  if (!head) throw new Refusal('Give its number, such as 12.');
  return { id: Number(digits), rest: typed.slice(head.length) };
}

/** For a command that takes one id, and must not quietly act on the first of several. */
export function parseOnlyId(typed: string): { id: number } {
  const { id, rest } = parseId(typed);
  if (rest) throw new Refusal('Give one number, and nothing after it.');
  return { id };
}
