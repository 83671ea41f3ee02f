import { DateTime } from 'luxon';
import { z } from 'zod';

/**
 * Adds calendar days to an instant or a YYYY-MM-DD date, and keeps its local time or sets `time` (HH:mm). When the
 * clocks change in between, the difference is not a multiple of 24 hours.
 */
export function localTime(
  from: Date | string,
  zone: string,
  { days = 0, time }: { days?: number; time?: string },
): Date {
  const start = typeof from === 'string' ? DateTime.fromISO(from, { zone }) : DateTime.fromJSDate(from, { zone });
  const moved = start.plus({ days });
  return (time ? DateTime.fromISO(`${moved.toISODate()}T${time}`, { zone }) : moved).toJSDate();
}

const CLOCK = 'must be a time on the 24-hour clock, such as "08:00"';

/** A setting that holds a time of day, in the form that `localTime` takes. */
export const ClockTime = z
  .string(CLOCK)
  .regex(/^(?:[01]?\d|2[0-3]):[0-5]\d$/, CLOCK)
  .transform((time) => time.padStart(5, '0'));
