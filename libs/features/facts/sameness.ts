import { DateTime } from 'luxon';
import type { CalendarDate, ClockTime, Day, Locator, Value } from './values/value.js';

const DAY_MINUTES = 1440;

/** Whether `known` confirms every part of `claim`. Times without a zone are in the zone of `now`. */
export function bearsOut(known: Value, claim: Value, now: DateTime): boolean {
  if (claim.kind === 'money')
    return (
      known.kind === 'money' && known.amount === claim.amount && (known.currency ?? claim.currency) === claim.currency
    );
  if (claim.kind === 'date') return known.kind === 'date' && isSameDate(known, claim, now);
  if (claim.kind === 'time') return known.kind === 'time' && isSameTime(known, claim, now);
  return known.kind === claim.kind && isSamePlace(known, claim);
}

function isSameDate(known: CalendarDate, claim: CalendarDate, now: DateTime): boolean {
  const fits = (fact: Day, { year, month, day }: Day) =>
    (!day || day === fact.day) && (!month || month === fact.month) && (!year || yearsOf(fact, now).includes(year));
  const fallsOnWeekday = (fact: Day) =>
    known.weekday === claim.weekday ||
    yearsOf(fact, now).some((year) => DateTime.fromObject({ ...fact, year }).weekday === claim.weekday);
  return known.readings.some(
    (fact) => claim.readings.some((reading) => fits(fact, reading)) && (!claim.weekday || fallsOnWeekday(fact)),
  );
}

/** A date without a year is this year's, or next year's if it has passed. */
function yearsOf({ year, month = 12 }: Day, now: DateTime): number[] {
  return year ? [year] : month < now.month ? [now.year, now.year + 1] : [now.year];
}

function isSameTime(known: ClockTime, claim: ClockTime, now: DateTime): boolean {
  const at = known.at ? DateTime.fromMillis(known.at, { zone: now.zone }) : now;
  const offsetOf = (zone?: string) => (zone ? at.setZone(zone) : at).offset;
  // A time still matches when the reply leaves out the zone that its source gives.
  const shifts = [offsetOf(claim.zone) - offsetOf(known.zone), ...(claim.zone ? [] : [0])];
  return known.readings.some((minutes) =>
    shifts.some((shift) => claim.readings.includes((minutes + shift + DAY_MINUTES) % DAY_MINUTES)),
  );
}

function isSamePlace({ key: known }: Locator, { kind, key }: Locator): boolean {
  if (known === key) return true;
  // A site may be named without the page, and a page without its query.
  if (kind === 'link') return known.split('?')[0] === key || known.split(/[/?]/)[0] === key;
  return isSameWallet(known, key);
}

/** A claim may leave out a wallet's middle. */
export function isSameWallet(known: string, claim: string): boolean {
  if (known === claim) return true;
  const [head = '', tail] = claim.split('…');
  return tail !== undefined && known.startsWith(head) && known.endsWith(tail);
}
