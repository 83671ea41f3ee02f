import { DateTime } from 'luxon';

let today = { zone: '', day: '', from: 0, until: 0 };

/** The date in a zone, as YYYY-MM-DD. */
export function localDay(zone: string, now = Date.now()): string {
  if (today.zone !== zone || now < today.from || now >= today.until) {
    const start = DateTime.fromMillis(now, { zone }).startOf('day');
    today = { zone, day: start.toISODate() ?? '', from: start.toMillis(), until: start.endOf('day').toMillis() + 1 };
  }
  return today.day;
}
