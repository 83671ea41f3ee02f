import type { MarkedToken, Token, Tokens } from 'marked';

const WORD_END = /[\p{L}\p{N})]$/u;
const WORD_START = /^[\p{L}\p{N}(]/u;
const LATIN_END = /[\p{sc=Latin}\d]$/u;
const LATIN_START = /^[\p{sc=Latin}\d]/u;

const cellsIn = (row: string) =>
  row
    .trim()
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/).length;

/** Whether a token's marks mean something of their own, so that reading them as Markdown would change what is said. */
export function isLiteral(anyToken: Token, before = '', after = ''): boolean {
  const token = anyToken as MarkedToken;
  const { raw } = token;
  switch (token.type) {
    // __init__, 2**3**2 and f**k this s**t
    case 'strong':
      return (
        /^__\w+__$/.test(raw) ||
        (/\d$/.test(before) && /^\*\*\d/.test(raw)) ||
        (LATIN_END.test(before) && LATIN_START.test(after) && /\s/.test(raw))
      );
    // 2*3*4
    case 'em':
      return LATIN_END.test(before) || before.endsWith('\\') || (WORD_END.test(before) && WORD_START.test(after));
    // 5~6~7
    case 'del':
      return !raw.startsWith('~~');
    // \\server, C:\.config and ¯\_(ツ)_/¯
    case 'escape':
      return raw === '\\\\' || /(?:[:¯]|\\\w+)$/.test(before.slice(-100));
    // # of tickets
    case 'heading':
      return /^ *# +of\b/.test(raw);
    // Markdown drops the cells of a row that is longer than the header.
    case 'table':
      return raw.split('\n').some((row) => cellsIn(row) > token.header.length);
    default:
      return false;
  }
}

/** `> 18 only` and `>= $5` are comparisons, not quotations. A quoted numbered list is still a quotation. */
export const isComparison = ({ raw }: Tokens.Blockquote): boolean => /^ *> *(?:=|[-\p{Sc}]?\d(?!\d*[.)] ))/u.test(raw);

/** An item keeps its own number, and a sign that may be a plus or a minus. */
export function markerOf({ raw, text, task, checked }: Tokens.ListItem, { ordered, items }: Tokens.List): string {
  const written = /\d+[.)]|[-+*]/.exec(raw)?.[0] ?? '';
  const box = task ? (checked ? '☑' : '☐') : '';
  if (ordered) return `${written} ${box}`.trim();
  const isSign = written === '+' || !text || (items.length === 1 && /^\p{Sc}?\d/u.test(text));
  return box || (isSign ? written : '•');
}
