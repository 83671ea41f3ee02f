import { clip } from '#text';

export const FOLDER = 'research';

const TITLE_LIMIT = 120;
const SLUG_LIMIT = 60;

/** `12-name.md`, or anything in a folder `12-name/`, at any depth. A name that begins with a date has no number. */
const NUMBERED = /\/(?!20\d\d-\d\d[-_./])(\d{1,6})(?=[-_. ])([^/]*)(\/.*)?$/;

export interface Document {
  number: number;
  path: string;
  title: string;
}

/**
 * Reads a document's number and title from a path in the research folder. `isText` is true for the file with its text.
 */
export function readPath(path: string): (Document & { isText: boolean }) | undefined {
  const [, digits, name = '', inside] = (path.startsWith(`${FOLDER}/`) && NUMBERED.exec(path)) || [];
  if (!digits) return undefined;
  const title = name.replace(/\.md$/i, '').replace(/[-_]+/g, ' ').trim();
  return { number: Number(digits), path, title, isText: inside ? /^\/readme\.md$/i.test(inside) : /\.md$/i.test(name) };
}

export function pathOf(number: number, title: string): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const slug = (words ?? ['report']).join('-').slice(0, SLUG_LIMIT).replace(/-$/, '');
  return `${FOLDER}/${String(number).padStart(3, '0')}-${slug}.md`;
}

/** The first heading, without the document's number if it begins with that. */
export function headingOf(markdown: string): string | undefined {
  const heading = /^# +(.+)$/m.exec(markdown)?.[1]?.replace(/^(?:doc\w* )?\d+(?: [-–—]|:) /i, '');
  return heading && clip(heading.replace(/[*`]/g, '').trim(), TITLE_LIMIT);
}

function trigramsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.flatMap((word) => Array.from(`${word} `, (_, at) => `  ${word} `.slice(at, at + 3))));
}

/** From 0 to 1: Dice's coefficient of the words' trigrams, so case, order and punctuation make no difference. */
export function likeness(one: string, other: string): number {
  const [ours, theirs] = [trigramsOf(one), trigramsOf(other)];
  return (2 * [...ours].filter((trigram) => theirs.has(trigram)).length) / (ours.size + theirs.size) || 0;
}
