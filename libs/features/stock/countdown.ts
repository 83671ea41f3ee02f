import { showDay } from '#records';
import { DAY_MS } from '#time';

/** Counts calendar days, so the hour and a clock change make no difference. Both days are YYYY-MM-DD. */
export function countdown(event: string, day: string, today: string): string {
  const days = (Date.parse(day) - Date.parse(today)) / DAY_MS;
  if (days < 0) return `${event} was on ${showDay(day)}, ${days === -1 ? 'yesterday' : `${-days} days ago`}.`;
  return `${event} is on ${showDay(day)}, ${['today', 'tomorrow'][days] ?? `in ${days} days`}.`;
}
