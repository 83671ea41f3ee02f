import type { DateTime } from 'luxon';
import type { DraftCheck, DraftToCheck } from '#skill';
import { contactsIn, gives } from './contacts.js';
import { isInSample, type Passage, passagesOf } from './passages.js';
import { bearsOut } from './sameness.js';
import { hiddenSitesIn, withSitesUnlinked } from './sites.js';
import { type Sources, sourcesOf } from './sources.js';
import { spelledOut } from './spelled-out.js';
import { valuesInProse, valuesInRecords } from './values/read-values.js';

const MOST_DOUBTED = 30;
/** The escalation topic for each kind of value. */
const TOPICS: Partial<Record<string, string>> = { money: 'money', wallet: 'money', street: 'venue' };

/** A name such as Token.sol may be a Solidity file, and not a wallet. */
const SOLIDITY_FILE = /[A-Z].*\.sol$/;
const NUMBER = /\d[\d,.]*\d/g;

interface Unsourced {
  kind: string;
  text: string;
  /** True if the value stops the draft at once. Otherwise the judge decides. */
  stops?: boolean;
}

/** Finds the draft's values that are in no source. One that could harm a reader who used it stops the draft. */
export function checkValues({ content, grounds, now }: DraftToCheck): DraftCheck {
  const passages = passagesOf(content).map((passage) => ({ ...passage, text: spelledOut(passage.text) }));
  const hasValues = passages.some(({ text }) => /\d|\S\.\S|:\/\//.test(text) || valuesInProse(text, 'UTC').length > 0);
  if (!hasValues) return { text: content.text, stopped: [], doubted: [] };

  const sources = sourcesOf(grounds);
  const hasPhotos = Boolean(grounds.photos?.length);
  const text = withSitesUnlinked(content, sources);
  const unsourced: Unsourced[] = [
    ...passages.flatMap((passage) => contactsWithoutSource(passage, sources, hasPhotos)),
    ...passages
      .filter(({ kind }) => kind === 'prose')
      .flatMap((prose) => figuresWithoutSource(prose.text, sources, now)),
    ...hiddenSitesIn({ ...content, text }, sources).map((site) => ({ ...site, stops: true })),
  ];
  const texts = (stops: boolean) => [
    ...new Set(unsourced.filter((value) => Boolean(value.stops) === stops).map((value) => value.text)),
  ];
  const topic = unsourced.map(({ kind }) => TOPICS[kind]).find(Boolean);
  return { text, stopped: texts(true), doubted: texts(false).slice(0, MOST_DOUBTED), topic };
}

function contactsWithoutSource(passage: Passage, sources: Sources, hasPhotos: boolean): Unsourced[] {
  return contactsIn(passage.text).flatMap((contact): Unsourced[] => {
    const { kind, text } = contact;
    if (gives(kind === 'wallet' ? sources.trusted : sources.evidence, contact)) return [];
    if (kind === 'site' || isInSample(contact, passage)) return [{ kind, text }];
    if (kind === 'wallet') return [{ kind, text, stops: !SOLIDITY_FILE.test(text) }];
    // Code cannot read a photo, so the judge checks what may have been read from one.
    return [{ kind, text, stops: !hasPhotos && !gives(sources.heard, contact) }];
  });
}

/** Amounts, dates, times and street addresses, and then any other number that nobody has mentioned. */
function figuresWithoutSource(text: string, sources: Sources, now: DateTime): Unsourced[] {
  const zone = now.zone.name;
  const stated = valuesInProse(text, zone);
  const figures = stated.filter(({ kind }) => kind !== 'link' && kind !== 'wallet');
  const known = figures.length > 0 ? valuesInRecords(sources.evidence, zone) : [];
  const digitsOf = (number: string) => number.replace(/\D/g, '');
  const heard = new Set(sources.heard.match(NUMBER)?.map(digitsOf));
  const taken = [...stated, ...contactsIn(text)];
  const numbers = [...text.matchAll(NUMBER)].filter(
    ({ 0: number, index }) =>
      !heard.has(digitsOf(number)) && !taken.some(({ start, end }) => index >= start && index < end),
  );
  return [
    ...figures.filter((figure) => !known.some((value) => bearsOut(value, figure, now))),
    ...numbers.map(([number]) => ({ kind: 'number', text: number })),
  ];
}
