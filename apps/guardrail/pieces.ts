import { type Content, type Draft, isTrusted, unlinked } from '#posts';
import type { Piece } from './fitness.js';

const WITHHELD = '(withheld)';
const FILE_WITHHELD = 'The attached file is withheld.';

/** The words of a draft that come from no trusted source. A model's reply itself is the reviewer's to judge. */
export interface Pieces {
  /** The post cannot go out without these. */
  essential: Piece[];
  slots: Piece[];
  file?: Piece;
}

export function untrustedPieces({ post: { content }, generation }: Draft): Pieces {
  const { source, header, text, footer, mention, buttons = [], slots = [], attachment } = content;
  const lines = [header, !generation && text, footer, mention?.label, ...buttons.flat().map(({ label }) => label)];
  const wording = isTrusted(source) ? '' : lines.filter(Boolean).join('\n');
  const fileSource = attachment?.source ?? source;
  return {
    essential: wording ? [{ text: wording, source }] : [],
    slots: slots.filter((slot) => !isTrusted(slot.source)),
    file:
      attachment && !isTrusted(fileSource) ? { text: textOf(attachment), source: fileSource, isFile: true } : undefined,
  };
}

function textOf({ kind, name, base64 }: NonNullable<Content['attachment']>): string {
  return kind === 'document' ? `${name}\n\n${Buffer.from(base64, 'base64').toString()}` : name;
}

function mapLines(content: Content, change: (line: string) => string): Content {
  const { header, text, footer } = content;
  return { ...content, header: header && change(header), text: change(text), footer: footer && change(footer) };
}

/** Longest first, so that a text which contains another is still found whole. */
function replacing(content: Content, texts: string[], replacement: (text: string) => string): Content {
  const ordered = texts.filter(Boolean).toSorted((a, b) => b.length - a.length);
  return mapLines(content, (line) => ordered.reduce((all, text) => all.replaceAll(text, replacement), line));
}

export function withoutSlots(content: Content, slots: Piece[]): Content {
  const texts = slots.map(({ text }) => text);
  return replacing(content, texts, () => WITHHELD);
}

export function withoutFile(content: Content): Content {
  return { ...content, attachment: undefined, footer: [content.footer, FILE_WITHHELD].filter(Boolean).join('\n') };
}

export function withQuotationsUnlinked(content: Content): Content {
  return replacing(content, content.quotations ?? [], unlinked);
}
