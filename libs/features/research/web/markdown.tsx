import './markdown.css';
import { lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { createElement, Fragment, type ReactNode } from 'react';
import { ExternalLink } from '#portal/ui';

/** Renders a model's Markdown as React elements. Its HTML stays text, and its images become links, so nothing is loaded. */
export function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown" dir="auto">
      {renderAll(lexer(text))}
    </div>
  );
}

function renderAll(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{render(token as MarkedToken)}</Fragment>);
}

function render(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'heading':
      return createElement(`h${Math.max(token.depth, 2)}`, null, renderAll(token.tokens));
    case 'paragraph':
      return <p>{renderAll(token.tokens)}</p>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, renderAll(token.tokens));
    case 'br':
    case 'hr':
      return createElement(token.type);
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{renderAll(token.items)}</ol>
      ) : (
        <ul>{renderAll(token.items)}</ul>
      );
    case 'list_item':
      return <li>{renderAll(token.tokens)}</li>;
    case 'table':
      return <Table {...token} />;
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      return (
        <ExternalLink href={token.href}>
          {/^\[\d+\]$/.test(token.raw) ? token.raw : renderAll(token.tokens)}
        </ExternalLink>
      );
    case 'image':
      return <ExternalLink href={token.href}>{token.text || token.href}</ExternalLink>;
    case 'text':
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text);
    case 'escape':
      return token.text;
    case 'def':
    case 'space':
      return null;
    default:
      return token.raw;
  }
}

function decodeEntities(text: string): string {
  return text.replace(/&#?\w+;/g, (entity) => new DOMParser().parseFromString(entity, 'text/html').body.textContent);
}

function Table({ header, rows }: Tokens.Table) {
  const cells = (tag: 'th' | 'td', row: Tokens.TableCell[]) =>
    row.map(({ tokens }, key) => createElement(tag, { key }, renderAll(tokens)));
  return (
    <table>
      <thead>
        <tr>{cells('th', header)}</tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>{cells('td', row)}</tr>
        ))}
      </tbody>
    </table>
  );
}
