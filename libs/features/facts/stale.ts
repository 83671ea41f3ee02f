import { DateTime } from 'luxon';
import { bearsOut } from './sameness.js';
import { valuesInProse } from './values/read-values.js';
import type { Stated } from './values/value.js';

/** A value that a record no longer has, and the one in its place. */
export interface StaleValue {
  was: Stated;
  now?: Stated;
  changesSense: boolean;
}

/** A stale value, and where a post states it. */
export type Mention = StaleValue & { stated: Stated };

/** A mention that is, or may be, about what changed. If it has no record, it is about the table's totals. */
type Finding = Mention & { isSure: boolean; record?: { name: string; stale: StaleValue[] } };

export interface Correction {
  text: string;
  note: string;
}

export const CORRECTED = 'Corrected.';

const wordAfter = (text: string, { end }: Stated) => /^ (\p{L}+)/u.exec(text.slice(end))?.[1];

const nowIn = (zone: string) => DateTime.now().setZone(zone);

/** Compares two wordings of one record. Values pair up by their order, where both have as many of a kind. */
export function staleValues(was: string, now: string, zone: string): StaleValue[] {
  const [before, after] = [valuesInProse(was, zone), valuesInProse(now, zone)];
  const holds = (current: Stated | undefined, value: Stated) => current && bearsOut(current, value, nowIn(zone));
  return before.flatMap((value) => {
    const [olds, news] = [before, after].map((all) => all.filter(({ kind }) => kind === value.kind)) as [
      Stated[],
      Stated[],
    ];
    const successor = olds.length === news.length ? news[olds.indexOf(value)] : undefined;
    const stands = successor ? holds(successor, value) : news.some((current) => holds(current, value));
    // "$500 left" may have become "$200 short", which swapping the amount would not say.
    const isLike = value.kind !== 'money' || !successor || wordAfter(was, value) === wordAfter(now, successor);
    return stands ? [] : [{ was: value, now: successor, changesSense: !isLike }];
  });
}

export function mentionsOf(stale: StaleValue[], stated: Stated[], zone: string): Mention[] {
  const now = nowIn(zone);
  return stated.flatMap((value) =>
    stale.filter(({ was }) => bearsOut(was, value, now)).map((match) => ({ ...match, stated: value })),
  );
}

const describe = ({ was, now }: StaleValue) => (now ? `${was.text} is now ${now.text}` : `${was.text} no longer holds`);

/** The value to put in a mention's place, if that is sure to leave a true sentence. */
function replacementFor(finding: Finding, findings: Finding[], stated: Stated[]): string | undefined {
  const { stated: value, now, record, isSure, changesSense } = finding;
  const isHalfOfRange = stated.filter(({ start }) => start === value.start).length > 1;
  const isDisputed = findings.some((other) => other.stated === value && other.now?.text !== now?.text);
  // "Tonight at 8" stays wrong with a new time, if the day has moved too.
  const hidesNewDay =
    value.kind === 'time' &&
    record?.stale.some(({ was }) => was.kind === 'date') &&
    !findings.some((other) => other.record?.stale === record.stale && other.stated.kind === 'date');
  return !isSure || (changesSense && !record) || isHalfOfRange || isDisputed || hidesNewDay ? undefined : now?.text;
}

/** Swaps the values that can be swapped. For the others, a note says what holds now. */
export function corrected(
  text: string,
  findings: Finding[],
  stated: Stated[],
  totals: { heading?: string; doubtsTotals: boolean },
): Correction {
  const swaps = new Map<Stated, string>();
  const notes = new Set<string>();
  let showsTotals = totals.doubtsTotals;
  for (const finding of findings) {
    const { record, isSure, now } = finding;
    const replacement = replacementFor(finding, findings, stated);
    if (replacement) swaps.set(finding.stated, replacement);
    else if (!record) showsTotals = true;
    else if (isSure && !now) notes.add(describe(finding));
    else notes.add(`for ${record.name}, ${record.stale.map(describe).join(' and ')}`);
  }
  const mended = [...swaps]
    .toSorted(([a], [b]) => b.start - a.start)
    .reduce((whole, [{ start, end }, value]) => whole.slice(0, start) + value + whole.slice(end), text);
  const note = notes.size > 0 ? `Correction: ${[...notes].join('; ')}.` : CORRECTED;
  return { text: mended, note: showsTotals && totals.heading ? `${note} ${totals.heading}` : note };
}
