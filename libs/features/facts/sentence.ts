import type { Stated } from './values/value.js';

const REACH = 300;
const SENTENCE_END = /[.!?]["”*_)]*\s+(?=[^\p{Ll}\d])|\n/u;

/** A value's sentence, on either side of it. */
export function sentenceOf(text: string, { start, end }: Stated): { before: string; after: string } {
  const rest = text.slice(end, end + REACH);
  const stop = rest.search(SENTENCE_END);
  // With the value's first character, which shows whether a sentence ended just before it.
  const lead = `${text.slice(Math.max(0, start - REACH), start)}X`.split(SENTENCE_END).at(-1) ?? '';
  return { before: lead.slice(0, -1), after: stop < 0 ? rest : rest.slice(0, stop + 1) };
}
