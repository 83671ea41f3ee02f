import { DateTime } from 'luxon';

/**
 * So many calendar days from an instant or a YYYY-MM-DD, at the same local time or at `time` (HH:mm). Across a clock
 * change that is not a multiple of 24 hours.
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
