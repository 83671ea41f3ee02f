import type { EntryType } from '#db';

export interface Reading {
  type: EntryType;
  title?: string;
  body: string;
  projectStatus?: string;
}

type Field = 'title' | 'projectStatus' | 'url' | 'body';

const FIELDS: Record<string, Field> = {
  project: 'title',
  name: 'title',
  status: 'projectStatus',
  url: 'url',
  link: 'url',
  description: 'body',
  about: 'body',
};

const TYPE_LABEL = /^(fact|project|doc)(?:s|ument)?(?: {0,3}[:=]\s*| {0,3}\r?\n\s*|$)/i;
const FIELD_LABEL = new RegExp(String.raw`(?<=^|[\s,;|、。])(${Object.keys(FIELDS).join('|')}) {0,3}[:=]`, 'gi');
const SEPARATOR = /[\s,;|、，；｜。]/;
const LINK = /https?:\/\/[^\s<>"，。、；！？）」]+/i;

/** Turns full-width letters and signs into ASCII. No character moves, so a match's position also fits the original. */
function narrow(text: string): string {
  return text.replace(/[\uff01-\uff5e\u3000]/g, (wide) => wide.normalize('NFKC'));
}

function tidy(text: string): string {
  let end = text.length;
  while (end > 0 && SEPARATOR.test(text.charAt(end - 1))) end--;
  return text.slice(0, end).trim();
}

export function linkIn(text: string): string | undefined {
  const link = LINK.exec(text)?.[0];
  return link?.replace(link.includes('(') ? /[.,;:!?]{1,3}$/ : /[.,;:!?)]{1,3}$/, '');
}

/** True for a bare "fact" or "doc:", which says what a quoted message is. */
export function isOnlyLabel(text: string): boolean {
  return TYPE_LABEL.exec(narrow(text))?.[0].length === text.length;
}

export function startsWithLabel(text: string): boolean {
  return TYPE_LABEL.test(narrow(text)) || namesProject(narrow(text));
}

/** For "status: Y, project: X", and for "project X, status: Y". */
function namesProject(plain: string): boolean {
  if (/^status ?[:=]/i.test(plain)) return /\bproject ?[:=]/i.test(plain);
  return /^project /i.test(plain) && /\bstatus ?[:=]/i.test(plain);
}

/** Reads a contribution as people type it. */
export function readText(typed: string): Reading {
  const text = typed.trim();
  const plain = narrow(text);
  const [label = '', word] = TYPE_LABEL.exec(plain) ?? [];
  const labelled = (word?.toLowerCase() as EntryType | undefined) ?? (namesProject(plain) ? 'project' : undefined);
  const type = labelled ?? (linkIn(text) ? 'doc' : 'fact');

  if (type === 'project') {
    const isNamedFirst = /^project/i.test(plain);
    return readProject(isNamedFirst ? `project:${text.slice(label.length || 'project'.length)}` : text);
  }
  return { type, body: text.slice(label.length) };
}

function readProject(text: string): Reading {
  const labels = [...narrow(text).matchAll(FIELD_LABEL)];
  const hasStatus = labels.some(([, word]) => word?.toLowerCase() === 'status');
  const found: Partial<Record<Field, string>> = {};
  const prose = [tidy(text.slice(0, labels[0]?.index))];

  for (const [index, { 0: label, 1: word = '', index: start }] of labels.entries()) {
    const field = FIELDS[word.toLowerCase()] ?? 'body';
    const part = tidy(text.slice(start, labels[index + 1]?.index));
    const value = part.slice(label.length).trim();
    if (field === 'body' || field === 'url') prose.push(value);
    else if (found[field]) prose.push(found[field] === value ? '' : part);
    else {
      // A name runs up to its status, commas and all. Without one, a comma starts the description.
      const end = field !== 'title' ? /\n/ : hasStatus ? /\n| [-–—] / : /\n| [-–—] |[,，、]| (?=https?:)/;
      const cut = end.exec(value);
      found[field] = tidy(value.slice(0, cut?.index)) || undefined;
      prose.push(cut ? value.slice(cut.index + cut[0].length).trim() : '');
    }
  }
  const body = prose.filter(Boolean).join('\n');
  return { type: 'project', title: found.title, projectStatus: found.projectStatus, body };
}
