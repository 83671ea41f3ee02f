import { onThread } from '#bounds';
import { readSource } from '#fetching';
import type { CalendarDocument } from './calendar-thread.js';
import type { ParsedCalendar } from './ical/read-calendar.js';

const readCalendar = onThread<CalendarDocument, ParsedCalendar>(new URL('calendar-thread.js', import.meta.url));

/** Reads the calendar at an address or in a file that the owner gave. */
export async function fetchCalendar(
  source: string,
  { from, to, zone, signal }: { from: Date; to: Date; zone: string; signal?: AbortSignal },
): Promise<ParsedCalendar> {
  const { bytes, contentType } = await readSource(source.replace(/^webcals?:/i, 'https:'), {
    accept: 'text/calendar, */*',
    signal,
  });
  return readCalendar({ bytes, contentType, span: { from: from.getTime(), to: to.getTime() }, zone });
}
