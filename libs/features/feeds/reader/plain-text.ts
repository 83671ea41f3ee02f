import { compile } from 'html-to-text';

const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];

const convert = compile({
  wordwrap: false,
  limits: { maxDepth: 100 },
  selectors: [
    { selector: 'a', format: 'inline' },
    { selector: 'img', format: 'skip' },
    ...[...HEADINGS, 'blockquote', 'td', 'th'].map((selector) => ({ selector, format: 'block' })),
  ],
});

export const oneLine = (text = ''): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

export const fromHtml = (html = ''): string => oneLine(/[<&]/.test(html) ? convert(html) : html);

const FORMATTING = 'a|abbr|b|big|br|cite|code|del|em|font|h[1-6]|i|img|mark|p|q|s|small|span|strong|sub|sup|u';
const CLOSES_FORMATTING = new RegExp(`</(?:${FORMATTING})>|<br\\s*/>`, 'i');
const OTHER_BRACKET = new RegExp(`<(?!/?(?:${FORMATTING})[\\s/>])`, 'gi');
/** HTML reads `&reg` as an entity even in "music&regions". */
const BARE_AMPERSAND = /&(?!#?\w+;)/g;

/** RSS does not say whether a title is HTML. Only formatting that is closed counts: "<10 left" and "Vec<T>" are text. */
export function fromTitle(title = ''): string {
  const brackets = CLOSES_FORMATTING.test(title) ? OTHER_BRACKET : /</g;
  return fromHtml(title.replace(BARE_AMPERSAND, '&amp;').replace(brackets, '&lt;'));
}
