import { clip } from './clip.js';
import { wordsOf } from './words.js';

/** A shorter stem begins too many unrelated words, so it must match a whole one. */
const SHORTEST_PREFIX = 4;
const SENTENCES = new Intl.Segmenter('en', { granularity: 'sentence' });

/** Those of the stems that occur among the words. English stems end in "i" where the word may end in "y". */
export function stemsAmong(words: string[], stems: string[]): string[] {
  return stems.filter((stem) => {
    const start = stem.replace(/(?<=...)i$/, '');
    const isMatch = (word: string) =>
      stem.length < SHORTEST_PREFIX ? word === stem || word === `${stem}s` : word.startsWith(start);
    return words.some(isMatch);
  });
}

/** The text's sentences. One that is longer than `most` is cut between words, or anywhere if it has no spaces. */
function piecesOf(text: string, most: number): string[] {
  const part = new RegExp(String.raw`[^]{1,${most}}(?:\s|$)|[^]{1,${most}}`, 'gu');
  return [...SENTENCES.segment(text)].flatMap(({ segment }) => segment.match(part) ?? []);
}

/**
 * The run of sentences, of about `length` characters, that holds most of the stems. A stem counts for less the more
 * sentences have it. Ellipses mark what is left out.
 */
export function bestPassage(text: string, stems: string[], length: number): string {
  if (text.length <= length) return text;
  const pieces = piecesOf(text, Math.floor(length / 3)).map((words) => ({
    words,
    found: stemsAmong(wordsOf(words, 'entry'), stems),
  }));
  const weights = new Map(stems.map((stem) => [stem, 1 / pieces.filter(({ found }) => found.includes(stem)).length]));
  const scoreOf = (found: string[]) => [...new Set(found)].reduce((sum, stem) => sum + (weights.get(stem) ?? 0), 0);

  let best = { score: 0, passage: clip(text, length) };
  for (const [index, { found }] of pieces.entries()) {
    if (found.length === 0) continue;
    // It begins one sentence early, since a sentence often needs the one before it.
    const from = Math.max(0, index - 1);
    let room = length;
    const end = pieces.findIndex(({ words }, at) => at >= from && (room -= words.length) < 0);
    const run = pieces.slice(from, end < 0 ? undefined : end);
    const score = scoreOf(run.flatMap((piece) => piece.found)) + scoreOf(found);
    if (score <= best.score) continue;
    const words = run.map((piece) => piece.words).join('');
    best = { score, passage: `${from > 0 ? '…' : ''}${words.trim()}${end < 0 ? '' : '…'}` };
  }
  return best.passage;
}
