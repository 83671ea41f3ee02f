/** Scripts that put no spaces between words are taken two characters at a time. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(String.raw`(?=([${UNSPACED}]{2}))|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');
const PHRASE_WORDS = 4;

export function wordsOf(text: string): string[] {
  return [...text.normalize('NFKC').toLowerCase().matchAll(WORD)].map(([word, pair]) => pair ?? word);
}

/** Every sequence of four words. Two texts that share one are taken to quote each other. */
export function phrasesOf(words: string[]): string[] {
  return words.slice(PHRASE_WORDS - 1).map((_, start) => words.slice(start, start + PHRASE_WORDS).join(' '));
}

/** A message as a bot would quote it: without its command. */
export const withoutCommand = (text: string): string => text.replace(/^\/\S+\s*/, '');
