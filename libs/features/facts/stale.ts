import { DateTime } from 'luxon';
import { bearsOut } from './sameness.js';
import { valuesInProse } from './values/read-values.js';
import type { Stated } from './values/value.js';

/** A value that a record no longer has, and the one in its place. */
export interface StaleValue {
  was: Stated;
  now?: Stated;
}

/** Where a post states one. */
export type Mention = StaleValue & { stated: Stated };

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
    return stands ? [] : [{ was: value, now: successor }];
  });
}

export function mentionsOf(stale: StaleValue[], stated: Stated[], zone: string): Mention[] {
  const now = nowIn(zone);
  return stated.flatMap((value) =>
    stale.filter(({ was }) => bearsOut(was, value, now)).map((match) => ({ ...match, stated: value })),
  );
}

/** Swaps each value in place. One that cannot be swapped, because it is gone or half of a range, gets a note. */
export function corrected(text: string, mentions: Mention[], stated: Stated[]): { text: string; note: string } {
  const notes: string[] = [];
  let mended = text;
  for (const mention of mentions.toSorted((a, b) => b.stated.start - a.stated.start)) {
    const { start, end } = mention.stated;
    const { was, now } = mention;
    const isAlone = stated.filter((value) => value.start === start).length === 1;
    if (now && isAlone) mended = mended.slice(0, start) + now.text + mended.slice(end);
    else notes.unshift(now ? `${was.text} is now ${now.text}` : `${was.text} no longer holds`);
  }
  return { text: mended, note: notes.length > 0 ? `Correction: ${[...new Set(notes)].join('; ')}.` : 'Corrected.' };
}
