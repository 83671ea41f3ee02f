import type { Entry, EntryBasis, Tx } from '#db';
import { PROMOTED } from '../entry.js';
import type { TrackRecord } from './authors.js';
import { onlyMovesStatus, type ProjectChange } from './status-moves.js';

type Candidate = Pick<Entry, 'authorId' | 'projectKey' | 'fingerprint' | 'personalData'> & ProjectChange;

/** The existing entries that decide whether some new ones need review. */
export interface Precedents {
  /** Entries that say the same as one of them. */
  twins: Entry[];
  /** The promoted entries of their projects, oldest first. */
  promoted: Entry[];
  /** A project belongs to whoever wrote its first promoted entry. */
  projectAuthors: Map<string | null, number>;
}

export async function precedentsOf(tx: Tx, candidates: Candidate[]): Promise<Precedents> {
  const twins = await tx.entry.findMany({
    where: { fingerprint: { in: candidates.map(({ fingerprint }) => fingerprint) } },
  });
  const promoted = await tx.entry.findMany({
    where: { projectKey: { in: candidates.flatMap(({ projectKey }) => projectKey ?? []) }, status: { in: PROMOTED } },
    orderBy: [{ promotedAt: 'asc' }, { id: 'asc' }],
  });
  const projectAuthors = new Map(promoted.toReversed().map(({ projectKey, authorId }) => [projectKey, authorId]));
  return { twins, promoted, projectAuthors };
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
  const project = precedents.promoted.filter(({ projectKey }) => projectKey === candidate.projectKey);
  return project.length > 0 && onlyMovesStatus(candidate, project) ? 'authorship' : null;
}
