import type { Entry, EntryBasis, Tx } from '#db';
import { PROMOTED } from '../entry.js';
import type { TrackRecord } from './authors.js';

type Candidate = Pick<Entry, 'authorId' | 'projectKey' | 'fingerprint' | 'personalData'>;

/** What the graph already holds that bears on some candidates. */
export interface Precedents {
  /** Entries that say the same as one of them. */
  twins: Entry[];
  /** A project belongs to whoever wrote its first promoted entry. */
  projectAuthors: Map<string | null, number>;
}

export async function precedentsOf(tx: Tx, candidates: Candidate[]): Promise<Precedents> {
  const twins = await tx.entry.findMany({
    where: { fingerprint: { in: candidates.map(({ fingerprint }) => fingerprint) } },
  });
  const firsts = await tx.entry.findMany({
    where: { projectKey: { in: candidates.flatMap(({ projectKey }) => projectKey ?? []) }, status: { in: PROMOTED } },
    orderBy: [{ promotedAt: 'asc' }, { id: 'asc' }],
    distinct: 'projectKey',
    select: { projectKey: true, authorId: true },
  });
  return { twins, projectAuthors: new Map(firsts.map(({ projectKey, authorId }) => [projectKey, authorId])) };
}

export function wasTurnedDown({ status }: Entry): boolean {
  return status === 'rejected' || status === 'retracted';
}

/** Why an entry may go in without review, or null if it waits for a steward. */
export function basisOf(candidate: Candidate, { tier }: TrackRecord, precedents: Precedents): EntryBasis | null {
  if (candidate.personalData || tier === 'revoked') return null;
  if (tier === 'steward') return 'steward';
  if (precedents.twins.some((twin) => twin.fingerprint === candidate.fingerprint && wasTurnedDown(twin))) return null;

  const projectAuthor = precedents.projectAuthors.get(candidate.projectKey);
  if (projectAuthor !== undefined && projectAuthor !== candidate.authorId) return null;
  if (tier === 'trusted') return 'trust';
  return projectAuthor === undefined ? null : 'authorship';
}
