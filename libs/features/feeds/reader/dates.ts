import { de, en, es, fr, it, nl, pt, ru } from 'chrono-node';
import { DateTime } from 'luxon';

const LONGEST = 80;
const UTC = { zone: 'utc' };

/** Publishers write dates in their own language, with a 12-hour clock, or with the wrong weekday. */
function readLoosely(written: string): Date | undefined {
  const withoutWeekday = written.replace(/^\p{L}+\.?,\s*/u, '');
  for (const language of [en, pt, es, fr, de, it, nl, ru]) {
    const start = language.strict.parse(withoutWeekday, { timezone: 0 })[0]?.start;
    if (!start?.isCertain('year') || !start.isCertain('day')) continue;
    return start.isCertain('hour') ? start.date() : DateTime.fromJSDate(start.date(), UTC).startOf('day').toJSDate();
  }
  return undefined;
}

/** A time without a zone is taken as UTC, so that the host's zone never matters. */
export function readDate(written: string | undefined): string | null {
  if (!written || written.length > LONGEST || !/\d{2}/.test(written)) return null;
  const standard = /^\d{4}-/.test(written)
    ? DateTime.fromISO(written.replace(' ', 'T'), UTC)
    : DateTime.fromRFC2822(written, UTC);
  const date = standard.isValid ? standard.toJSDate() : readLoosely(written);
  const year = date?.getUTCFullYear() ?? 0;
  return date && year > 1 && year <= 9999 ? date.toISOString() : null;
}
