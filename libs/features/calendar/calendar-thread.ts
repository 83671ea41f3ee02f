import { threadEntry } from '#bounds';
import { readCalendar } from './ical/read-calendar.js';
import type { Span } from './ical/series.js';

export interface CalendarDocument {
  bytes: Uint8Array;
  span: Span;
  zone: string;
}

export default threadEntry(({ bytes, span, zone }: CalendarDocument) => readCalendar(Buffer.from(bytes), span, zone));
