import { distance } from 'fastest-levenshtein';

/** The share of a typed name's letters that may be wrong. */
const TOLERANCE = 0.4;
const SHORTEST_WITH_A_TYPO = 4;
const MOST_WORDS = 12;

/** Removes differences of case and accents. */
export const folded = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/\p{Mn}/gu, '')
    .toLowerCase();

const wordsOf = (name: string): string[] => folded(name).match(/[\p{L}\p{N}]+/gu) ?? [];

/** A key for comparing names, which also ignores spacing and punctuation. */
export const nameKey = (name: string) => wordsOf(name).join('');

/** The edit distance from `typed` to the closest run of words in the name. Matching a whole name scores better. */
function distanceToName(typed: string, name: string): number {
  const words = wordsOf(name);
  const whole = words.join('');
  let least = distance(typed, whole) - 0.5;
  if (whole.length > SHORTEST_WITH_A_TYPO && typed.includes(whole)) least = Math.min(least, 1);
  for (let first = 0; first < words.length; first++) {
    let run = '';
    for (const word of words.slice(first, first + MOST_WORDS)) {
      run += word;
      const isStart = typed.length >= SHORTEST_WITH_A_TYPO && run.startsWith(typed);
      least = Math.min(least, isStart ? 0 : distance(typed, run));
    }
  }
  return least;
}

/** The items whose name is closest to what was typed. There may be several that tie, or none that is close enough. */
export function nearest<Named extends { name: string }>(typed: string, all: Named[]): Named[] {
  const exact = all.filter(({ name }) => name === typed.trim());
  const key = nameKey(typed);
  if (exact.length > 0 || !key) return exact;
  const gaps = all.map(({ name }) => distanceToName(key, name));
  const allowed = key.length < SHORTEST_WITH_A_TYPO ? 0 : Math.floor(key.length * TOLERANCE);
  const least = gaps.reduce((a, b) => Math.min(a, b), allowed);
  return all.filter((_, index) => gaps[index] === least);
}
