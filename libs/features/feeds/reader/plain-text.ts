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

/** RSS does not say whether a title is HTML. Only a closing tag makes it so: "Tickets <10 left" is text. */
export const fromTitle = (title = ''): string =>
  fromHtml(/<\/\w+>|<br\s*\/>/i.test(title) ? title : title.replaceAll('<', '&lt;'));
