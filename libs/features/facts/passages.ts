import { type Content, renderContent } from '#posts';
import type { Contact } from './contacts.js';

/** Punctuation that shows a real program, and not a sentence in a code block. */
const SYNTAX = /[={}<>]|;$|\$[a-z(]|\w[([]|["']\S+["']|(?:^|\s)--?[a-z]/m;
/** A command, or a setting in YAML. */
const COMMAND = /^\s*(?:\$ |[a-z_]+: |(?:curl|wget|git|npm|npx|pip|go|ssh|docker|import|GET|POST|PUT|PATCH|DELETE) )/m;
const NO_LANGUAGE = /^(?:text|txt|plain|plaintext|markdown|md|)$/i;
const PLACEHOLDER = /(?:^|[.@])example\.(?:com|org|net)(?:[/?]|$)/;

/** A part of a draft, as its reader gets it. */
export interface Passage {
  kind: 'prose' | 'code' | 'target';
  text: string;
  /** The language that a block of code names. */
  language?: string;
}

/** The draft's prose, each of its pieces of code, and the target of each link that hides behind a label. */
export function passagesOf({ text, markdown }: Content): Passage[] {
  const shown = renderContent({ text, markdown });
  const passages: Passage[] = [];
  let prose = shown.text;
  for (const entity of shown.entities.toSorted((a, b) => b.offset - a.offset)) {
    if (entity.type === 'text_link') passages.push({ kind: 'target', text: entity.url });
    if (entity.type !== 'code' && entity.type !== 'pre') continue;
    const [start, end] = [entity.offset, entity.offset + entity.length];
    // Code that touches the word beside it is part of that word, as in bad.org/`pay`.
    if (
      /[\w/@]$|\w\.$/.test(prose.slice(Math.max(0, start - 2), start)) ||
      /^[./@-]?\w/.test(prose.slice(end, end + 2))
    )
      continue;
    passages.push({
      kind: 'code',
      text: prose.slice(start, end),
      language: entity.type === 'pre' ? entity.language : undefined,
    });
    prose = `${prose.slice(0, start)} ${prose.slice(end)}`;
  }
  return [{ kind: 'prose', text: prose }, ...passages];
}

/** Whether the contact is in a code sample. Backticks are not enough: people also use them for text to be copied. */
export function isInSample(contact: Contact, { kind, text, language = '' }: Passage): boolean {
  if (kind !== 'code') return false;
  const around = `${text.slice(0, contact.start)}x${text.slice(contact.end)}`;
  if (SYNTAX.test(around)) return true;
  return (
    contact.kind !== 'wallet' && (COMMAND.test(around) || !NO_LANGUAGE.test(language) || PLACEHOLDER.test(contact.key))
  );
}
