import { DateTime } from 'luxon';
import { z } from 'zod';
import type { CalendarEvent } from '#db';
import { ClockTime, localTime, type PlannedPost } from '#features/schedule';
import { joinParts, showDay, showTime } from '#records';
import { HOUR_MS, MINUTE_MS } from '#time';

const Lead = z
  .string()
  .regex(/^(?:(?:[1-9]|[12]\d|30)d|[1-9]\d?h|[1-9]\d{0,2}m)$/, 'must be like 2d, 3h or 30m, up to 30d');

export const CalendarOptions = z.strictObject({
  remind: z.array(Lead).default(['1d', '1h']),
  all_day_at: ClockTime.default('09:00'),
});

export function lineOf({ start, allDay, summary, location }: CalendarEvent, zone: string): string {
  const when = allDay ? showDay(DateTime.fromJSDate(start, { zone }).toISODate() ?? '') : showTime(start, zone);
  return joinParts(summary, when, location);
}

/** Each reminder expires when the next is due, so a fleet that was down sends only the latest one. */
export function remindersOf(
  event: CalendarEvent,
  { remind, all_day_at }: z.infer<typeof CalendarOptions>,
  zone: string,
): PlannedPost[] {
  const { start, allDay } = event;
  const timeOf = (lead: string) => {
    const amount = Number.parseInt(lead);
    const days = lead.endsWith('d') ? -amount : 0;
    if (allDay || days) return localTime(start, zone, { days, time: allDay ? all_day_at : undefined }).getTime();
    return start.getTime() - amount * (lead.endsWith('h') ? HOUR_MS : MINUTE_MS);
  };
  const times = [...new Set(remind.map(timeOf))].toSorted((a, b) => a - b);
  const last = allDay ? localTime(start, zone, { days: 1 }) : start;
  return times.map((at, index) => ({
    slot: `${event.key}/${at}`,
    at: new Date(at),
    until: new Date(times[index + 1] ?? last),
    content: { text: `Coming up: ${lineOf(event, zone)}`, source: 'trusted' },
  }));
}
