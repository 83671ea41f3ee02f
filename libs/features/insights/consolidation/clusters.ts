import type { Candidate } from '#db';
import { byTrust, reachOf } from '../scope.js';
import { termsOf } from '../terms.js';
import { type Match, NoteIndex } from './similarity.js';

const ALIKE = 0.6;
const ALIKE_WITH_A_TAG = 0.4;
const DECISIVE = /\d|^(?:no|not|never)$/;

/** Candidates that say the same thing. The first is the most trusted, and its wording is the one used. */
export type Cluster = [lead: Candidate, ...others: Candidate[]];

export const textKey = (text: string) => text.toLowerCase().replace(/[.!\s]+$/, '');
export const isSameText = (a: string, b: string) => textKey(a) === textKey(b);

export const scopeOf = ([lead]: Cluster) => reachOf(lead);

/** Candidates of different partitions never join: they are from different private chats, or differ in a number or a "not". */
function partitionOf({ text, chatId, private: isPrivate }: Candidate): string {
  return [isPrivate ? chatId : 'open', ...[...termsOf(text)].filter((term) => DECISIVE.test(term)).sort()].join(' ');
}

function belongs(candidate: Candidate, { item: [lead], similarity, sharesTag }: Match<Cluster>): boolean {
  // Two /remember notes are merged only if their text is the same, because the owner chose each wording.
  if (candidate.explicit) return isSameText(candidate.text, lead.text);
  const people = ({ tags }: Candidate) =>
    tags
      .filter((tag) => tag.startsWith('person:'))
      .sort()
      .join();
  if (people(candidate) && people(lead) && people(candidate) !== people(lead)) return false;
  return similarity >= (sharesTag ? ALIKE_WITH_A_TAG : ALIKE);
}

export function clustersOf(candidates: Candidate[]): Cluster[] {
  const partitions = new Map<string, NoteIndex<Cluster>>();
  const clusters: Cluster[] = [];
  for (const candidate of candidates.toSorted(byTrust)) {
    const partition = partitionOf(candidate);
    const index = partitions.get(partition) ?? new NoteIndex<Cluster>();
    partitions.set(partition, index);
    const home = index.near(candidate).find((match) => belongs(candidate, match));
    if (home) home.item.push(candidate);
    else {
      const cluster: Cluster = [candidate];
      clusters.push(cluster);
      index.add(cluster, candidate);
    }
  }
  return clusters;
}
