import { Settings } from '#config';
import { Refusal } from '#errors';
import { readWhen, showDay, showTime, showWhen, type When } from '#records';
import { DAY_MS } from '#time';
import type { Occurrence } from '../ical/read-calendar.js';
import { fetchCalendar } from '../source.js';

const DEFAULT_DAYS = 30;

export interface CalendarFlags {
  from?: string;
  to?: string;
  json?: boolean;
}

/** Prints a calendar's occurrences. It needs no servers. */
export async function checkCalendar(source: string, flags: CalendarFlags): Promise<void> {
  const { zone } = new Settings();
  const from = await readWhen(flags.from ?? 'today', { zone });
  const to = await readWhen(flags.to ?? `in ${DEFAULT_DAYS} days`, { zone, now: from.at });
  if (to.at <= from.at) throw new Refusal('--to must be after --from.');

  const margin = { from: new Date(from.at.getTime() - DAY_MS), to: new Date(to.at.getTime() + DAY_MS) };
  const reading = await fetchCalendar(source, { ...margin, zone });
  for (const problem of reading.problems) console.error(problem);
  // An all-day event has no zone, so against a plain date it is compared as a date.
  const isInSpan = ({ start, allDay }: Occurrence) => {
    const edge = ({ at, day, hasTime }: When) => (allDay && !hasTime ? new Date(day) : at);
    return start >= edge(from) && start < edge(to);
  };
  const occurrences = reading.occurrences.filter(isInSpan).map(({ start, summary, allDay }) => {
    return { start: start.toISOString().replace('.000', ''), summary, allDay };
  });
  const lines = occurrences.map(({ start, summary, allDay }) => {
    const when = allDay ? `${showDay(start)}, all day` : showTime(start, zone);
    return `${when.padEnd(32)}  ${summary.replace(/\p{Cc}+/gu, ' ')}`;
  });
  const none = `Nothing is on it from ${showWhen(from, zone)} to ${showWhen(to, zone)}.`;
  console.log(flags.json ? JSON.stringify({ occurrences }) : lines.join('\n') || none);
}
