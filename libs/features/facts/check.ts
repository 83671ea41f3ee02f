import type { DateTime } from 'luxon';
import { type Content, unlinked } from '#posts';
import type { DraftCheck, DraftToCheck } from '#skill';
import { type Contact, contactsIn, gives } from './contacts.js';
import { type Passage, passagesOf } from './passages.js';
import { bearsOut } from './sameness.js';
import { type Sources, sourcesOf } from './sources.js';
import { spelledOut } from './spelled-out.js';
import { linksIn } from './values/links.js';
import { valuesInProse, valuesInRecords } from './values/read-values.js';

const MOST_DOUBTED = 30;
/** The escalation topic for each kind of value. */
const TOPICS: Partial<Record<string, string>> = { money: 'money', wallet: 'money', street: 'venue' };

/** Tells a program from a sentence that is merely set as code. */
const SYNTAX =
  /[={}<>$;]|\w[([]|["'][^\s"']+["']|(?:^|\s)--?[a-z]|^\s*(?:curl|wget|git|npm|npx|pip|go|ssh|docker|import|GET|POST|PUT|PATCH|DELETE)\s|^\s*[a-z_]+: /m;
const PLACEHOLDER = /(?:^|[.@])example\.(?:com|org|net)(?:[/?]|$)/;
/** As likely a Solidity file as a wallet's name. */
const SOLIDITY_FILE = /[A-Z].*\.sol$/;
const NUMBER = /\d[\d,.]*\d/g;
const LABELLED_LINK = /!?\[([^\]]*)\]\(\s*<?([^\s)>]+)>?[^)]*\)/g;
const CODE = /(```[^]*?```|`[^`\n]+`)/;

interface Unsourced {
  kind: string;
  text: string;
  /** Code can tell that it may not be posted. Otherwise the judge decides. */
  stops?: boolean;
}

/** Finds the values of a draft that no source gives, and stops those that a reader could be harmed by using. */
export function checkValues({ content, grounds, now }: DraftToCheck): DraftCheck {
  const passages = passagesOf(content).map(({ kind, text }) => ({ kind, text: spelledOut(text) }));
  const hasValues = passages.some(({ text }) => /\d|\S\.\S|:\/\//.test(text) || valuesInProse(text, 'UTC').length > 0);
  if (!hasValues) return { text: content.text, stopped: [], doubted: [] };

  const sources = sourcesOf(grounds);
  const hasPhotos = Boolean(grounds.photos?.length);
  const text = withSitesUnlinked(content, sources);
  const unsourced = [
    ...passages.flatMap((passage) => contactsWithoutSource(passage, sources, hasPhotos)),
    ...passages
      .filter(({ kind }) => kind === 'prose')
      .flatMap((prose) => figuresWithoutSource(prose.text, sources, now)),
    ...hiddenSitesIn({ ...content, text }, sources),
  ];
  const texts = (stops: boolean) => [
    ...new Set(unsourced.filter((value) => Boolean(value.stops) === stops).map((value) => value.text)),
  ];
  const topic = unsourced.map(({ kind }) => TOPICS[kind]).find(Boolean);
  return { text, stopped: texts(true), doubted: texts(false).slice(0, MOST_DOUBTED), topic };
}

function contactsWithoutSource(passage: Passage, sources: Sources, hasPhotos: boolean): Unsourced[] {
  const isSample = ({ key }: Contact) =>
    passage.kind === 'code' && (SYNTAX.test(passage.text) || PLACEHOLDER.test(key));
  return contactsIn(passage.text).flatMap((contact): Unsourced[] => {
    const { kind, text } = contact;
    if (gives(kind === 'wallet' ? sources.trusted : sources.evidence, contact)) return [];
    if (kind === 'site' || isSample(contact)) return [{ kind, text }];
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

const unknownSitesIn = (text: string, sources: Sources) =>
  linksIn(text).filter((link) => link.kind === 'site' && !gives(sources.evidence, link));

/** Keeps each site that no source gives from being clickable. Code is left as it is, since it is never clickable. */
function withSitesUnlinked({ text, markdown }: Content, sources: Sources): string {
  const inProse = (prose: string) => {
    const unlabelled = prose.replace(LABELLED_LINK, (whole, label: string, target: string) =>
      unknownSitesIn(target, sources).length > 0 ? `${label} (${target})` : whole,
    );
    return unknownSitesIn(unlabelled, sources).reduceRight(
      (rest, site) => rest.slice(0, site.start) + unlinked(site.text) + rest.slice(site.end),
      unlabelled,
    );
  };
  const parts = markdown ? text.split(CODE) : [text];
  return parts.map((part, index) => (index % 2 === 0 ? inProse(part) : part)).join('');
}

/** The sites that would be clickable all the same, because Markdown disguises them. */
function hiddenSitesIn(content: Content, sources: Sources): Unsourced[] {
  return passagesOf(content)
    .filter(({ kind }) => kind !== 'code')
    .flatMap(({ text }) => unknownSitesIn(text, sources))
    .map(({ kind, text }) => ({ kind, text, stops: true }));
}
