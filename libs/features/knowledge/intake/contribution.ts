import { z } from 'zod';
import { EntryType } from '#db';
import { Refusal } from '#errors';
import { digestOf, textOf, type Wording } from '../entry.js';
import { linkIn, readText } from './read-text.js';

/** A body may be as long as a Telegram message. */
const LONGEST = { title: 120, body: 4096, url: 500, projectStatus: 500 };

const upTo = (max: number) => z.string().trim().max(max, `is longer than ${max} characters`);

export const Contribution = z.object({
  type: z.enum(EntryType, 'must be fact, project or doc').optional(),
  title: upTo(LONGEST.title).nullish().describe("A heading, or the project's name"),
  body: upTo(LONGEST.body).default(''),
  url: upTo(LONGEST.url)
    .regex(/^(?:https?:\/\/\S+)?$/i, 'must start with http:// or https://')
    .nullish(),
  projectStatus: upTo(LONGEST.projectStatus).nullish(),
});
export type Contribution = z.output<typeof Contribution>;

/** Reads a chat message, where labels such as "status:" stand in for a form's fields. */
export function typedContribution(text: string): Contribution {
  const contribution = readText(text);
  for (const key of ['title', 'projectStatus'] as const) {
    if ((contribution[key]?.length ?? 0) > LONGEST[key])
      throw new Refusal(
        `A project's ${key === 'title' ? 'name' : 'status'} is ${LONGEST[key]} characters at most. Put the rest on a new line.`,
      );
  }
  return contribution;
}

/** Each field is stored as it was given. Only a missing type or link is filled in. */
export function wordingOf({ type, title, body, url, projectStatus }: Contribution): Wording {
  const link = url || linkIn([title, projectStatus, body].join('\n'));
  const wording = {
    type: type ?? (projectStatus ? 'project' : link ? 'doc' : 'fact'),
    title: title || null,
    body,
    url: link || null,
    projectStatus: projectStatus || null,
  };

  if (wording.projectStatus && (wording.type !== 'project' || !wording.title))
    throw new Refusal('A status belongs to a project, so name one. In chat, write "project: X, status: Y".');
  if (!textOf(wording)) throw new Refusal('There is nothing to contribute in that.');
  return wording;
}

/** The same for every spelling of a project's name. */
export function projectKeyOf(name: string): string {
  const folded = name.normalize('NFKC').toLowerCase();
  return folded.replace(/[\s._'"‘’“”「」!-]/g, '') || folded;
}

/** The same whatever the letter case, spacing and punctuation between words. A link's case counts. */
export function fingerprintOf(wording: Wording): string {
  const words = textOf(wording)
    .normalize('NFKC')
    .toLowerCase()
    .split(/[\s。、]+/)
    .map((word) => word.replace(/^["'“‘(]{1,3}|[.,;:!?"'”’)]{1,4}$/g, ''));
  return digestOf([...words.filter(Boolean), wording.url].join(' '));
}
