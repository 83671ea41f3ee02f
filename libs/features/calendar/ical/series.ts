import { RRuleTemporal } from 'rrule-temporal';
import { Refusal } from '#errors';
import { clip } from '#text';
import { DAY_MS } from '#time';
import { type CalendarEntry, readStamp, type CalendarTime } from './events.js';
import { UTC, type Zones } from './zones.js';

/** No zone is further than this from UTC. */
const ZONE_MARGIN_MS = DAY_MS;
const MOST_STEPS = 50_000;
const RULE_PART = /^(?:FREQ|UNTIL|COUNT|INTERVAL|WKST|RSCALE|SKIP|BY[A-Z]+)=/;
const TIME_PART = /^BY(?:HOUR|MINUTE|SECOND)=/;

/** In epoch milliseconds. `from` is included, and `to` is not. */
export interface Span {
  from: number;
  to: number;
}

export interface Start {
  /** For an all-day event, midnight UTC of its date. */
  at: number;
  entry: CalendarEntry;
  allDay: boolean;
}

const dayOf = (wall: number) => Math.floor(wall / DAY_MS) * DAY_MS;
const compact = (wall: number) => new Date(wall).toISOString().replace(/[-:]|\.\d+/g, '');

/** Expands a recurrence rule in wall-clock time, so that a 10:00 event stays at 10:00 when the clocks change. */
function follow(rule: string, start: CalendarTime, { from, to }: Span, zones: Zones): CalendarTime[] {
  const parts = rule.split(';').filter((part) => part && !/^(?:X-|COUNT=(?:-|0$))/.test(part));
  // A misspelled UNTIL would otherwise repeat for ever.
  const unknown = parts.find((part) => !RULE_PART.test(part));
  if (unknown) throw new Refusal(`its rule has an unknown part, ${clip(unknown, 40)}`);
  const written = parts.find((part) => part.startsWith('UNTIL='))?.slice('UNTIL='.length);
  const until = written ? readStamp(written) : undefined;
  const last = Math.min(to, (until?.wall ?? Infinity) + DAY_MS) + ZONE_MARGIN_MS;
  if (last < Math.max(from - ZONE_MARGIN_MS, start.wall)) return [];

  const isInTime = (wall: number) => {
    if (!until) return true;
    if (until.clock !== UTC) return (until.isDate ? dayOf(wall) : wall) <= until.wall;
    // Outlook ends an all-day series at its last local midnight, written in UTC.
    return (start.isDate ? Math.min(wall, zones.home(wall)) : (start.clock ?? zones.floating)(wall)) <= until.wall;
  };
  const endless = parts
    .filter((part) => !part.startsWith('UNTIL=') && !(start.isDate && TIME_PART.test(part)))
    .join(';');
  return new RRuleTemporal({
    rruleString: `DTSTART:${compact(start.wall)}\nRRULE:${endless}`,
    maxIterations: MOST_STEPS,
  })
    .between(new Date(from - ZONE_MARGIN_MS), new Date(last), true)
    .map(({ epochMilliseconds }) => epochMilliseconds)
    .filter(isInTime)
    .map((wall) => ({ ...start, wall }));
}

/** Whether an EXDATE or a RECURRENCE-ID names an occurrence. Calendars mix dates, local times and UTC freely. */
function matcher(names: CalendarTime[], series: CalendarTime, zones: Zones): (occurrence: CalendarTime) => boolean {
  const instant = ({ wall, clock }: CalendarTime) => (clock ?? series.clock ?? zones.floating)(wall);
  const namesDay = (name: CalendarTime) => name.isDate || series.isDate;
  const nearestDay = ({ wall, clock }: CalendarTime) => dayOf(clock === UTC ? wall + DAY_MS / 2 : wall);
  const days = new Set(names.filter(namesDay).map(nearestDay));
  const times = new Set(names.filter((name) => !namesDay(name)).map(instant));
  return (occurrence) => days.has(dayOf(occurrence.wall)) || (times.size > 0 && times.has(instant(occurrence)));
}

/** Keeps the latest revision of each entry. Some calendars give different events one id, so several may remain. */
function latest(entries: CalendarEntry[]): CalendarEntry[] {
  const highest = new Map<number | undefined, number>();
  for (const { replaces, sequence } of entries)
    highest.set(replaces?.wall, Math.max(sequence, highest.get(replaces?.wall) ?? sequence));
  return entries.filter(({ uid, replaces, sequence }) => !uid || sequence === highest.get(replaces?.wall));
}

/** The starts, within the span, of the entries that share an id: a series and its changed occurrences. */
export function startsOf(entries: CalendarEntry[], span: Span, zones: Zones): Start[] {
  const current = latest(entries);
  const masters = current.filter(({ replaces }) => !replaces);
  const changes = current.flatMap((entry) => (entry.replaces ? { entry, replaces: entry.replaces } : []));
  if (masters.length > 0 && masters.every(({ isCancelled }) => isCancelled)) return [];

  const instant = ({ wall, isDate, clock }: CalendarTime) => (isDate ? wall : (clock ?? zones.floating)(wall));
  const isNear = ({ wall }: CalendarTime) => wall >= span.from - ZONE_MARGIN_MS && wall < span.to + ZONE_MARGIN_MS;
  const onward = changes
    .filter(({ replaces }) => replaces.onward)
    .toSorted((a, b) => a.replaces.wall - b.replaces.wall);
  const reach = Math.max(0, ...onward.map(({ entry, replaces }) => Math.abs(entry.start.wall - replaces.wall)));
  const searched = { from: span.from - reach, to: span.to + reach };

  const regular = masters.flatMap((master) => {
    const { start, rules, exceptRules, extraDates, exceptDates } = master;
    const expand = (all: string[]) => all.flatMap((rule) => follow(rule, start, searched, zones));
    const gone = [...exceptDates, ...expand(exceptRules), ...changes.map(({ replaces }) => replaces)];
    const isGone = matcher(gone, start, zones);
    const extras = extraDates.map((date) =>
      date.isDate
        ? { ...start, wall: date.wall + start.wall - dayOf(start.wall) }
        : { ...date, clock: date.clock ?? start.clock },
    );
    return [start, ...expand(rules), ...extras]
      .filter((stamp) => !isGone(stamp))
      .map((stamp) => {
        const change = onward.findLast(({ replaces }) => instant(replaces) <= instant(stamp));
        if (!change) return { entry: master, stamp };
        const shift = instant(change.entry.start) - instant(change.replaces);
        return { entry: change.entry, stamp: { ...stamp, wall: stamp.wall + shift } };
      });
  });
  const deletions = masters.map(({ exceptDates, start }) => matcher(exceptDates, start, zones));
  // When a series is shortened, some programs leave an old copy of it that looks like a changed occurrence.
  const isLeftOver = ({ rules, sequence }: CalendarEntry, replaces: CalendarTime) =>
    rules.length > 0 &&
    masters.some(({ start, ...master }) => {
      const around = { from: replaces.wall, to: replaces.wall };
      const near = [start, ...master.rules.flatMap((rule) => follow(rule, start, around, zones))];
      return sequence < master.sequence && !near.some(matcher([replaces], start, zones));
    });
  const changed = changes
    .filter(
      ({ entry, replaces }) => !isLeftOver(entry, replaces) && !deletions.some((isDeleted) => isDeleted(replaces)),
    )
    .map(({ entry }) => ({ entry, stamp: entry.start }));

  const starts = [...regular, ...changed]
    .filter(({ entry, stamp }) => !entry.isCancelled && isNear(stamp))
    .map(({ entry, stamp }) => ({ entry, at: instant(stamp), allDay: stamp.isDate }))
    .filter(({ at }) => at >= span.from && at < span.to);
  return [...new Map(starts.map((start) => [`${start.at} ${start.entry.summary}`, start])).values()];
}
