import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { RichText, Style } from '#channel';
import type { Content } from '../messages.js';

const plain = (text: string): RichText => ({ text, entities: [] });

function join(parts: RichText[], separator = ''): RichText {
  const whole = plain('');
  for (const part of parts.filter(({ text }) => text !== '')) {
    if (whole.text) whole.text += separator;
    const shift = whole.text.length;
    for (const entity of part.entities) whole.entities.push({ ...entity, offset: entity.offset + shift });
    whole.text += part.text;
  }
  return whole;
}

function styled(style: Style, { text, entities }: RichText): RichText {
  // A style is never nested within itself, which not every channel can show.
  const inner = entities.filter(({ type }) => type !== style.type);
  return { text, entities: text ? [{ ...style, offset: 0, length: text.length }, ...inner] : [] };
}

const WORD_END = /[\p{L}\p{N})]$/u;
const WORD_START = /^[\p{L}\p{N}(]/u;

/** Markdown would read the stars of `2*3*4` and the underscores of `__init__` as emphasis, and drop them. */
function isLiteral(token: Token, before = '', after = ''): boolean {
  if (token.type === 'strong') return /^__\w+__$/.test(token.raw) || (/\d$/.test(before) && /^\*\*\d/.test(token.raw));
  if (token.type === 'del') return !token.raw.startsWith('~~');
  return token.type === 'em' && WORD_END.test(before) && WORD_START.test(after);
}

function inline(tokens: Token[]): RichText {
  return join(
    tokens.map((token, at) =>
      isLiteral(token, tokens[at - 1]?.raw, tokens[at + 1]?.raw) ? plain(token.raw) : render(token),
    ),
  );
}

function link({ raw, href, text, tokens }: Tokens.Link | Tokens.Image): RichText {
  const label = inline(tokens);
  if (!text || [href, raw, raw.slice(1, -1)].includes(text)) return plain(text || href);
  const isWeb = /^https?:\/\//i.test(href) && URL.canParse(href);
  return isWeb ? styled({ type: 'text_link', url: href }, label) : join([label, plain(`(${href})`)], ' ');
}

function list({ items, ordered, start }: Tokens.List, depth: number): RichText {
  const lines = items.map((item, index) => {
    const marker = ordered ? `${Number(start) + index}.` : item.task ? (item.checked ? '☑' : '☐') : '•';
    const body = join(
      item.tokens.map((token) => render(token, depth + 1)),
      '\n',
    );
    return join([plain('  '.repeat(depth) + marker), body], ' ');
  });
  return join(lines, '\n');
}

function table({ header, rows }: Tokens.Table): RichText {
  const line = (cells: Tokens.TableCell[]) =>
    join(
      cells.map((cell) => (cell.text ? inline(cell.tokens) : plain('–'))),
      ' | ',
    );
  return join([styled({ type: 'bold' }, line(header)), ...rows.map(line)], '\n');
}

const blocks = (tokens: Token[]) =>
  join(
    tokens.map((token) => render(token)),
    '\n\n',
  );

function render(anyToken: Token, depth = 0): RichText {
  const token = anyToken as MarkedToken;
  switch (token.type) {
    case 'paragraph':
      return inline(token.tokens);
    case 'text':
      return token.tokens ? inline(token.tokens) : plain(token.raw);
    case 'heading':
    case 'strong':
      return styled({ type: 'bold' }, inline(token.tokens));
    case 'em':
      return styled({ type: 'italic' }, inline(token.tokens));
    case 'del':
      return styled({ type: 'strikethrough' }, inline(token.tokens));
    case 'codespan':
      return styled({ type: 'code' }, plain(token.text));
    case 'code':
      return styled({ type: 'pre', language: token.lang?.match(/^[\w+#-]+/)?.[0] }, plain(token.text));
    case 'blockquote':
      return styled({ type: 'blockquote' }, blocks(token.tokens));
    case 'link':
    case 'image':
      return link(token);
    case 'list':
      return list(token, depth);
    case 'table':
      return table(token);
    case 'escape':
      return plain(token.text);
    case 'br':
      return plain('\n');
    case 'hr':
      return plain('———');
    case 'space':
    case 'checkbox':
      return plain('');
    default:
      return plain(token.raw.trimEnd());
  }
}

/** Markdown that is nested deeper than the stack allows is shown as it was written. */
function fromMarkdown(text: string): RichText {
  try {
    return blocks(new Lexer().lex(text));
  } catch (error) {
    if (error instanceof RangeError) return plain(text);
    throw error;
  }
}

/** What the reader will see. */
export function renderContent({ text, markdown, header = '', footer = '', mention }: Content): RichText {
  const body = markdown ? fromMarkdown(text) : plain(text);
  const label = plain(mention?.label ?? '');
  const notified = mention?.userId ? styled({ type: 'mention', userId: mention.userId }, label) : label;
  return join([plain(header), body.text.trim() ? body : plain(text), plain(footer), notified], '\n\n');
}
