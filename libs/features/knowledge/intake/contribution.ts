import { z } from 'zod';
import { EntryType } from '#db';
import { Refusal } from '#errors';
import { digestOf, textOf, type Wording } from '../entry.js';
import { readText } from './read-text.js';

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

/** Fills empty fields from labels in the body, such as "status:". */
export function wordingOf({ type, title, body, url, projectStatus }: Contribution): Wording {
  const given = type ?? (projectStatus ? 'project' : undefined);
  const read = readText(body, { type: given, title: title || undefined });
  const wording = {
    type: read.type,
    title: read.title ?? null,
    body: read.body,
    url: url || read.url || null,
    projectStatus: projectStatus || read.projectStatus || null,
  };

  if (wording.projectStatus && (wording.type !== 'project' || !wording.title))
    throw new Refusal('A status belongs to a project, so name one: "project: X, status: Y".');
  if (!textOf(wording)) throw new Refusal('There is nothing to contribute in that.');
  for (const key of ['title', 'projectStatus'] as const) {
    if ((wording[key]?.length ?? 0) > LONGEST[key])
      throw new Refusal(
        `A project's ${key === 'title' ? 'name' : 'status'} is ${LONGEST[key]} characters at most. Put the rest on a new line.`,
      );
  }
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
