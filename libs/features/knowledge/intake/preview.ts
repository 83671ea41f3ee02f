import type { Caller, Preview } from '#skill';
import { lockGraph, currentWordingOf, textOf } from '../entry.js';
import { type Contribution, projectKeyOf, wordingOf } from './contribution.js';

/** The entry that would be added and, for a project that is known, what is known of it now. */
export async function previewContribution(contribution: Contribution, { db }: Caller): Promise<Preview> {
  const wording = wordingOf(contribution);
  const { type, title } = wording;
  await lockGraph(db);
  const known =
    type === 'project' && title
      ? await db.entry.findMany({
          where: { projectKey: projectKeyOf(title), status: 'canonical' },
          orderBy: { id: 'asc' },
        })
      : [];
  const status = known.map(currentWordingOf).findLast(({ projectStatus }) => projectStatus)?.projectStatus;
  const replaced = status && wording.projectStatus ? [`Its status until now: ${status}`] : [];
  const heading =
    known.length > 0 ? 'Update this project in the knowledge graph' : `Add this ${type} to the knowledge graph`;
  return { text: [heading, textOf(wording), ...replaced].join('\n'), input: contribution };
}
