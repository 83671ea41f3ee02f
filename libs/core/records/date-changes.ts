import { DateTime } from 'luxon';
import { Refusal } from '#errors';
import { DAY_ALONE } from './date-spellings.js';
import { type DateContext, isClockAlone, readWhen, showDay, type When } from './dates.js';

const SHIFT = /^[+-]|\b(?:later|earlier)$/i;
const ALL_DAY = /,? *\ball[ -]day$/i;

/**
 * Reads a date that replaces a stored one. A day alone keeps the old time, a time alone keeps the old day, and
 * "an hour later" counts from the old value. "All day" drops the time.
 */
export async function readChangedWhen(typed: string, before: string | undefined, context: DateContext): Promise<When> {
  const text = typed.replace(ALL_DAY, '');
  if (!before) return readWhen(text || typed, context);

  const old = DateTime.fromISO(before, { zone: context.zone, locale: 'en-US' });
  const hadTime = before.includes('T');
  if (!text || (await isClockAlone(text))) return readWhen(`${old.toFormat('LLL d yyyy')} ${text}`, context);

  const isShift = SHIFT.test(text);
  const today = DateTime.fromJSDate(context.now ?? new Date());
  // "The 5th" is the one nearest the old date, unless that has passed.
  const from = isShift ? old : DAY_ALONE.test(text) ? DateTime.max(today, old.minus({ days: 15 })) : today;
  const when = await readWhen(text, { ...context, now: from.toJSDate() });
  if (isShift && when.hasTime && !hadTime) throw new Refusal(`It has no time yet. What time on ${showDay(before)}?`);
  const keepsTime = hadTime && !when.hasTime && !when.partOfDay && text === typed;
  return keepsTime ? readWhen(`${when.day} ${old.toFormat('HH:mm')}`, context) : when;
}
