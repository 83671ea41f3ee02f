import { type Content, type Evidence, slotsFrom } from '#posts';
import type { FoundPassage } from '#skill';
import { bestPassage } from '#text';
import { citationOf, type EntryView } from '../entry.js';
import type { Findings } from './search.js';

const LISTED_CHARACTERS = 700;
const PASSED_ON = 'I have passed your question on.';
const NOTHING_KNOWN = 'Nothing is known about that yet. /contribute adds what you know.';

/** With what other skills found, such as research reports. No steward has approved that. */
export interface Results extends Findings {
  others: FoundPassage[];
  /** Nothing was found, and the question now waits for a person. */
  isPassedOn?: boolean;
}

const dayOf = ({ submittedAt }: EntryView) => submittedAt.toISOString().slice(0, 10);

export const quote = (entry: EntryView): string => `${citationOf(entry)}, ${dayOf(entry)}:\n${entry.text}`;

export const quoteOther = ({ citation, caution, text }: FoundPassage): string => `${citation} (${caution}):\n${text}`;

/** Cuts each entry to its title and the passage that matches. A single result stays whole. */
export function excerpted(results: Results): Results {
  const { entries, others, matched } = results;
  if (entries.length + others.length <= 1) return results;
  const excerptOf = ({ title, text }: EntryView) => {
    const passage = bestPassage(text, matched, LISTED_CHARACTERS);
    return title && !passage.includes(title) ? `${title}\n${passage}` : passage;
  };
  return { ...results, entries: entries.map((entry) => ({ ...entry, text: excerptOf(entry) })) };
}

/** Leaves out the authors' names, because an author can change theirs to anything and no steward reviews it. */
export function evidenceIn({ entries, others }: Results): Evidence[] {
  return [
    // These come first, because a long result is clipped, and a clipped passage is no longer recognised as outside text.
    ...others.map((other): Evidence => ({ text: quoteOther(other), source: 'outside' })),
    ...entries.map((entry): Evidence => ({ text: `#${entry.id}, ${dayOf(entry)}:\n${entry.text}`, source: 'trusted' })),
  ];
}

export function listUnreviewed({ unreviewed }: Findings): string[] {
  return unreviewed.map(({ text }) => `Unreviewed, from Bonfire (no steward has checked it):\n${text}`);
}

/** A steward has approved the entries, but not what is shown with them. */
export function sourcesOf(unapproved: { text: string }[]): Pick<Content, 'source' | 'slots'> {
  return { source: 'trusted', slots: slotsFrom('outside', ...unapproved.map(({ text }) => text)) };
}

export function list(results: Results): Content {
  const { entries, others, unreviewed } = excerpted(results);
  const known = [...entries.map(quote), ...others.map(quoteOther)];
  const nothing = results.isPassedOn ? `${NOTHING_KNOWN} ${PASSED_ON}` : NOTHING_KNOWN;
  const text = [...(known.length > 0 ? known : [nothing]), ...listUnreviewed(results)].join('\n\n');
  return { text, ...sourcesOf([...others, ...unreviewed]) };
}
