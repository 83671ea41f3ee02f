import type { Entry } from '#db';

/** Project statuses that need no review, because a fixed word cannot carry a claim, an address or a link. */
const STATUSES = new Set(
  `idea, planned, planning, building, in progress, in development, prototype, alpha, in alpha, beta, in beta, testing,
   live, launched, released, shipped, active, paused, on hold, done, finished, cancelled, archived`.split(/,\s+/),
);

export type ProjectChange = Pick<Entry, 'projectStatus' | 'body' | 'url'>;

/** Whether a change sets one of the fixed statuses and adds no other word to the project's `entries`. */
export function onlyMovesStatus({ projectStatus, body, url }: ProjectChange, entries: Entry[]): boolean {
  const current = entries.filter(({ status }) => status === 'canonical');
  return (
    STATUSES.has(projectStatus?.toLowerCase().replace(/[.!]$/, '') ?? '') &&
    (!body || current.some((entry) => entry.body === body)) &&
    (!url || current.some((entry) => entry.url === url))
  );
}

const wordsIn = (name?: string | null) => name?.toLowerCase().replace(/[\s-]+/g, ' ');

/**
 * The project's name in an unreviewed change. The approved name is kept unless the words are the same, because added
 * dots or removed spaces could turn it into a link or a wallet address.
 */
export function safeName(typed: string | null, approved?: string | null): string | null {
  return wordsIn(typed) === wordsIn(approved) ? typed : (approved ?? null);
}
