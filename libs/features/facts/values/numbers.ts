const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

export const SCALES: Record<string, number> = {
  thousand: 1e3,
  grand: 1e3,
  k: 1e3,
  million: 1e6,
  m: 1e6,
  billion: 1e9,
  bn: 1e9,
  b: 1e9,
};

const WORD = `(?:${[...TENS, ...SMALL.toReversed(), 'hundred', 'thousand', 'million', 'billion'].join('|')})`;

export const HOUR_WORD = `(?:${SMALL.slice(1, 13).join('|')})`;
export const IN_WORDS = String.raw`${WORD}(?:(?:[ -]|,? and )${WORD}){0,9}`;
export const IN_DIGITS = String.raw`(?:\d{1,3}(?: \d{3}){1,3}(?= ?[$€£](?!\d))|\d{1,3}(?:[,.\u00a0\u202f]\d{3}){1,4}(?!\d)(?:[.,]\d{1,2}(?!\d))?|\d{1,15}(?:\.\d{1,18}|,\d{1,2}(?!\d))?)`;

/** A number in digits or English words. Where `dotGroups`, 9.500 is nine and a half thousand. */
export function readNumber(text: string, dotGroups = false): number {
  if (!/\d/.test(text)) return fromWords(text);
  const hasDecimalComma = /,\d{1,2}$/.test(text) || (dotGroups && /^[1-9]\d{0,2}(?:\.\d{3})+$/.test(text));
  return Number(hasDecimalComma ? text.replace(/[.\s]/g, '').replace(',', '.') : text.replace(/[,\s]/g, ''));
}

function fromWords(text: string): number {
  let total = 0;
  let group = 0;
  for (const word of text.toLowerCase().split(/[ ,-]+/)) {
    const scale = SCALES[word];
    if (scale) [total, group] = [total + (group || 1) * scale, 0];
    else if (word === 'hundred') group = (group || 1) * 100;
    else if (TENS.includes(word)) group += (TENS.indexOf(word) + 2) * 10;
    else if (SMALL.includes(word)) group += SMALL.indexOf(word);
  }
  return total + group;
}
