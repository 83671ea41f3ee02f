const LONGEST_WORD = 40;

/** Scripts that put no spaces between words, or join particles to them. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const RUN = new RegExp(String.raw`((?:(?=[\p{L}\p{M}])[${UNSPACED}])+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');
/** Accents and vowel points, which people often leave out. Other scripts' marks are letters in their own right. */
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]|\u0640|\ufe0f/g;

function fold(text: string): string {
  return text.normalize('NFKD').toLowerCase().replace(OPTIONAL_MARKS, '').normalize('NFC').replaceAll('ß', 'ss');
}

/**
 * A text's distinct words. Text without spaces is cut into overlapping pairs of characters, so that a word matches
 * wherever it begins. Entries are also indexed by single characters, for one-character queries.
 */
export function wordsOf(text: string, side: 'entry' | 'query'): string[] {
  const words = [...fold(text).matchAll(RUN)].flatMap(([run, unspaced]) => {
    const characters = Array.from(run);
    if (!unspaced || characters.length === 1) return characters.slice(0, LONGEST_WORD).join('');
    const pairs = characters.slice(1).map((character, index) => characters[index] + character);
    return side === 'entry' ? [...pairs, ...characters] : pairs;
  });
  return [...new Set(words)];
}
