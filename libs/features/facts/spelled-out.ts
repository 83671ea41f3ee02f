import { UNSPACED } from './values/links.js';

const SCRIPT_CHANGE = new RegExp(String.raw`(?<=[${UNSPACED}])(?=[a-z\d+])|(?<=[a-z\d/])(?=[${UNSPACED}])`, 'giu');
const DOT = / ?[[({] ?(?:\.|dot) ?[\])}] ?| dot (?=(?:com|org|net|io|xyz|co)\b)|(?<=[a-z\d])。(?=[a-z]{2})/gi;
const AT = / ?[[({] ?(?:@|at) ?[\])}] ?/gi;
const AT_IN_WORDS = /(?<=\w) at (?=[\w-]+ dot (?:com|org|net|io|xyz|co)\b)/gi;

/** The text with look-alike, invisible and spelled-out characters made plain, so that no spelling hides a value. */
export function spelledOut(text: string): string {
  return text
    .replaceAll('…', '...')
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}|\u20e3/gu, '')
    .replace(/[‐-–−]/g, '-')
    .replace(/[⁄∕]/g, '/')
    .replace(/\bhxxp/gi, 'http')
    .replace(AT_IN_WORDS, '@')
    .replace(AT, '@')
    .replace(DOT, '.')
    .replace(SCRIPT_CHANGE, ' ');
}
