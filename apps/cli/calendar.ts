import { DAY_MS, Refusal, Settings } from '#config';
import { fetchCalendar } from '#features/calendar';
import { readWhen, showDay, showTime } from '#records';

const DEFAULT_DAYS = 30;

export interface CalendarFlags {
  from?: string;
  to?: string;
  json?: boolean;
}

/** Prints a calendar's occurrences. It needs no servers. */
export async function checkCalendar(source: string, flags: CalendarFlags): Promise<void> {
  const { zone } = new Settings();
  const bound = async (typed: string) => (await readWhen(typed, { zone })).at;
  const from = flags.from ? await bound(flags.from) : new Date();
  const to = flags.to ? await bound(flags.to) : new Date(from.getTime() + DEFAULT_DAYS * DAY_MS);
  if (to <= from) throw new Refusal('--to must be after --from.');

  const reading = await fetchCalendar(source, { from, to, zone });
  for (const problem of reading.problems) console.error(problem);
  const occurrences = reading.occurrences.map(({ start, summary, allDay }) => {
    return { start: start.toISOString().replace('.000', ''), summary, allDay };
  });
  const lines = occurrences.map(({ start, summary, allDay }) => {
    const when = allDay ? `${showDay(start)}, all day` : showTime(start, zone);
    return `${when.padEnd(32)}  ${summary.replace(/\p{Cc}+/gu, ' ')}`;
  });
  const none = `Nothing is on it from ${showTime(from, zone)} to ${showTime(to, zone)}.`;
  console.log(flags.json ? JSON.stringify({ occurrences }) : lines.join('\n') || none);
}
