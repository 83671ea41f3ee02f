import { threadEntry } from '#bounds';
import { readCalendar } from './ical/read-calendar.js';
import type { Span } from './ical/series.js';

export interface CalendarDocument {
  bytes: Uint8Array;
  contentType?: string;
  span: Span;
  zone: string;
}

export default threadEntry(({ bytes, contentType, span, zone }: CalendarDocument) =>
  readCalendar(bytes, span, zone, contentType),
);
