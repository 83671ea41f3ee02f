import { type Chrono, de, en, es, fr, it, ja, nl, pt, ru } from 'chrono-node';
import { DateTime } from 'luxon';

const LONGEST = 80;
const UTC = { zone: 'utc' };
const LANGUAGES = [en, pt, es, fr, de, it, nl, ru, ja].map(({ strict }) => strict);
const ZONE_NAME = / ([A-Z][a-z]+\/[\w/-]+)$/;

function readIn(language: Chrono, written: string): DateTime | undefined {
  const start = language.parse(written, { timezone: 0 })[0]?.start;
  if (!start?.isCertain('year') || !start.isCertain('day')) return undefined;
  const date = DateTime.fromJSDate(start.date(), UTC);
  return start.isCertain('hour') ? date : date.startOf('day');
}

/** Publishers write dates in their own language, with a 12-hour clock, or with the wrong weekday. */
function readLoosely(written: string): DateTime | undefined {
  const [, zone] = ZONE_NAME.exec(written) ?? [];
  if (zone) return readLoosely(written.replace(ZONE_NAME, ''))?.setZone(zone, { keepLocalTime: true });

  const bare = written.replace(/^\p{L}+\.?,\s*/u, '');
  if (/^\d\d?\.\d\d?\./.test(bare)) return readIn(de.strict, bare);
  // 01/02/2027 is January in one country and February in the next.
  const [, first, second] = (/^(\d\d?)[/-](\d\d?)[/-]/.exec(bare) ?? []).map(Number);
  if (first && second && first !== second && Math.max(first, second) <= 12) return undefined;

  for (const language of LANGUAGES) {
    const date = readIn(language, bare);
    if (date) return date;
  }
  return undefined;
}

/** A time without a zone is taken as UTC, so that the host's zone never matters. */
export function readDate(written: string | undefined): string | null {
  if (!written || written.length > LONGEST || !/\d{2}/.test(written)) return null;
  const standard = /^\d{4}(?:-|\d{4}T)/.test(written)
    ? DateTime.fromISO(written.replace(' ', 'T'), UTC)
    : DateTime.fromRFC2822(written, UTC);
  const date = (standard.isValid ? standard : readLoosely(written))?.toUTC();
  return date && date.year > 1 && date.year <= 9999 ? date.toISO() : null;
}
