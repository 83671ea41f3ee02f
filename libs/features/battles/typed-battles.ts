import { DateTime } from 'luxon';
import { Refusal } from '#config';
import { localTime } from '#features/schedule';
import { findWhen, parseFields, readWhen } from '#records';
import { BATTLES } from './collections.js';

const BARE_LINK = /^([^;|\n]+?)(?:\s+link:)?\s+(https?:\/\/\S+)$/i;
const CLOCK_ALONE = /^(?:at )?(?:\d{1,2}(?::\d\d)? ?(?:[ap]\.?m\.?)?|noon)(?: [a-z]{1,3}t| utc)?$/i;

export function parseBattle(typed: string): Record<string, string> {
  return parseFields(BATTLES, typed.replace(BARE_LINK, '$1; link: $2'), ['artists', 'starts']);
}

/** Takes the date out of "Ada vs Bo, Friday 8pm", unless it was given as a field of its own. */
export async function withStart(fields: Record<string, string | undefined>, zone: string) {
  if (!fields['artists']) throw new Refusal('Who meets whom, and when?');
  if (fields['starts']) return fields;
  const found = await findWhen(fields['artists'], { zone });
  if (!found) throw new Refusal('When is it?');
  const { at, day, hasTime } = found.when;
  const artists = found.rest.replace(/^[\s,:–—-]+|[\s,:–—-]+$/g, '');
  // A name such as DJ Noon runs into the date and splits it, and then only its last part was taken.
  const more = await findWhen(artists, { zone }).catch(() => undefined);
  if (more && artists.startsWith(more.rest))
    throw new Refusal("I can't tell where the names end. Put a semicolon before the date.");
  return { ...fields, artists, starts: hasTime ? at.toISOString() : day };
}

/** A day alone keeps the battle's time, and a time alone keeps its day. */
export async function newStart(typed: string, starts: string, zone: string): Promise<string> {
  const old = DateTime.fromISO(starts, { zone, locale: 'en-US' });
  const when = await readWhen(CLOCK_ALONE.test(typed) ? `${old.toFormat('LLL d yyyy')} ${typed}` : typed, { zone });
  return (when.hasTime ? when.at : localTime(when.day, zone, { time: old.toFormat('HH:mm') })).toISOString();
}
