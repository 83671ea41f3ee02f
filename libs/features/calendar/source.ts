import { readSource } from '#fetching';
import type { Reading } from './ical/read-calendar.js';

/** Reads the calendar at an address or in a file that the owner gave. */
export async function fetchCalendar(
  source: string,
  { from, to, zone, signal }: { from: Date; to: Date; zone: string; signal?: AbortSignal },
): Promise<Reading> {
  const { bytes } = await readSource(source.replace(/^webcals?:/i, 'https:'), { accept: 'text/calendar, */*', signal });
  const { readCalendar } = await import('./ical/read-calendar.js');
  return readCalendar(bytes, { from: from.getTime(), to: to.getTime() }, zone);
}
