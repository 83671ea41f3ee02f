import { describeError, Refusal } from '#errors';
import { clip } from '#text';
import { type CalendarEntry, calendarText, openCalendar, readEntry, summaryOf } from './events.js';
import { type Span, type Start, startsOf } from './series.js';

const MOST_OCCURRENCES = 100_000;
/** The limit on all occurrences' titles and places together. Each occurrence has its own copy of them. */
const MOST_CHARACTERS = 20_000_000;

export interface Occurrence {
  /** For an all-day event, midnight UTC of its date. */
  start: Date;
  summary: string;
  allDay: boolean;
  location: string;
  isPrivate: boolean;
}

export interface ParsedCalendar {
  /** Sorted by start, then by summary. Cancelled occurrences are left out. */
  occurrences: Occurrence[];
  /** A sentence for each event that could not be read. */
  problems: string[];
}

/** Times that name no time zone are read in `zone`. */
export function readCalendar(bytes: Uint8Array, span: Span, zone: string, contentType?: string): ParsedCalendar {
  const { zones, blocks } = openCalendar(calendarText(bytes, contentType), zone);
  const problems: string[] = [];
  const attempt = (summary: () => string, work: () => void) => {
    try {
      work();
    } catch (error) {
      problems.push(`"${clip(summary(), 60)}" is left out: ${clip(describeError(error), 200).replace(/\.$/, '')}.`);
    }
  };

  const series = new Map<string, CalendarEntry[]>();
  for (const block of blocks) {
    attempt(
      () => summaryOf(block),
      () => {
        const entry = readEntry(block, zones);
        (series.get(entry.uid) ?? series.set(entry.uid, []).get(entry.uid))?.push(entry);
      },
    );
  }

  const starts: Start[] = [];
  for (const entries of series.values()) {
    attempt(
      () => entries[0]?.summary ?? '',
      () => startsOf(entries, span, zones).forEach((start) => starts.push(start)),
    );
    if (starts.length > MOST_OCCURRENCES)
      throw new Refusal(`It has more than ${MOST_OCCURRENCES} occurrences in that time. Ask for a shorter one.`);
  }

  if (starts.reduce((sum, { entry }) => sum + entry.summary.length + entry.location.length, 0) > MOST_CHARACTERS)
    throw new Refusal('Its titles and places in that time are too long to hold. Ask for a shorter one.');

  const occurrences = starts
    .toSorted(
      (a, b) => a.at - b.at || Number(a.entry.summary > b.entry.summary) - Number(a.entry.summary < b.entry.summary),
    )
    .map(({ at, allDay, entry: { summary, location, isPrivate } }) => {
      return { start: new Date(at), summary, allDay, location, isPrivate };
    });
  return { occurrences, problems };
}
