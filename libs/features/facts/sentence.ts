import type { Stated } from './values/value.js';

const REACH = 300;
const SENTENCE_END = /[.!?]["”*_)]*\s+(?=[^\p{Ll}\d])|\n/u;

/** The text before and after a value, within its sentence. */
export function sentenceOf(text: string, { start, end }: Stated): { before: string; after: string } {
  const rest = text.slice(end, end + REACH);
  const stop = rest.search(SENTENCE_END);
  // The value's first character is included, because it shows whether a sentence ended just before it.
  const lead = `${text.slice(Math.max(0, start - REACH), start)}X`.split(SENTENCE_END).at(-1) ?? '';
  return { before: lead.slice(0, -1), after: stop < 0 ? rest : rest.slice(0, stop + 1) };
}
