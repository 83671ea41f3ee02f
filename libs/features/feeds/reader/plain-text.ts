import { compile } from 'html-to-text';

const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];

/**
 * Longer input is cut. Only the start of a text is kept anyway, and converting deeply nested HTML takes quadratic time.
 */
const LONGEST = 256 * 1024;
const MOST_TAGS = 4000;

const convert = compile({
  wordwrap: false,
  limits: { maxDepth: 100 },
  selectors: [
    { selector: 'a', format: 'inline' },
    { selector: 'img', format: 'skip' },
    ...[...HEADINGS, 'blockquote', 'td', 'th'].map((selector) => ({ selector, format: 'block' })),
  ],
});

export const oneLine = (text = ''): string =>
  text
    .slice(0, LONGEST)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();

const startOf = (html: string) => html.slice(0, LONGEST).split('<', MOST_TAGS).join('<');

export const fromHtml = (html = ''): string => oneLine(/[<&]/.test(html) ? convert(startOf(html)) : html);

const FORMATTING = 'a|abbr|b|big|br|cite|code|del|em|font|h[1-6]|i|img|mark|p|q|s|small|span|strong|sub|sup|u';
const CLOSES_FORMATTING = new RegExp(`</(?:${FORMATTING})>|<br\\s*/>`, 'i');
const OTHER_BRACKET = new RegExp(`<(?!/?(?:${FORMATTING})[\\s/>])`, 'gi');
/** HTML reads `&reg` as an entity even in "music&regions". */
const BARE_AMPERSAND = /&(?!#?\w+;)/g;

/**
 * RSS does not say whether a title is HTML. It is read as HTML only if it closes a formatting tag, so "<10 left" and
 * "Vec<T>" stay text.
 */
export function fromTitle(title = ''): string {
  const brackets = CLOSES_FORMATTING.test(title) ? OTHER_BRACKET : /</g;
  return fromHtml(title.slice(0, LONGEST).replace(BARE_AMPERSAND, '&amp;').replace(brackets, '&lt;'));
}
