import type { MarkedToken, Token, Tokens } from 'marked';
import type { RichText, Style } from '#channel';
import type { Content } from '../messages.js';
import { lex, lexInline } from './lexer.js';
import { isComparison, isLiteral, markerOf } from './literals.js';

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

function inline(tokens: Token[]): RichText {
  return join(
    tokens.map((token, at) =>
      isLiteral(token, tokens[at - 1]?.raw, tokens[at + 1]?.raw) ? plain(token.raw) : render(token),
    ),
  );
}

function address({ raw, href, text, tokens }: Tokens.Link | Tokens.Image): RichText {
  const label = inline(tokens);
  if (!text || [href, raw, raw.slice(1, -1)].includes(text)) return plain(text || href);
  const isWeb = /^https?:\/\//i.test(href) && URL.canParse(href);
  return isWeb ? styled({ type: 'text_link', url: href }, label) : join([label, plain(`(${href})`)], ' ');
}

const link = (token: Tokens.Link | Tokens.Image) =>
  join([address(token), plain(token.title ? `“${token.title}”` : '')], ' ');

/** What follows the opening fence is shown, unless it is one word that can name a language. */
function code({ lang = '', text }: Tokens.Code): RichText {
  const language = /^[a-z][\w+#-]*$/i.exec(lang)?.[0];
  return styled({ type: 'pre', language }, join([plain(language ? '' : lang), plain(text)], '\n'));
}

function list(token: Tokens.List, depth: number): RichText {
  const lines = token.items.map((item) => {
    const body = join(
      item.tokens.map((part) => block(part, depth + 1)),
      '\n',
    );
    return join([plain('  '.repeat(depth) + markerOf(item, token)), body], ' ');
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

const block = (token: Token, depth = 0) => (isLiteral(token) ? plain(token.raw.trimEnd()) : render(token, depth));

const blocks = (tokens: Token[]) =>
  join(
    tokens.map((token) => block(token)),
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
      return code(token);
    case 'blockquote':
      return isComparison(token)
        ? inline(lexInline(token.raw.trimEnd()))
        : styled({ type: 'blockquote' }, blocks(token.tokens));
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
    return blocks(lex(text));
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
