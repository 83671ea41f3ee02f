import ICAL from 'ical.js';
import { DateTime, IANAZone } from 'luxon';
import { Refusal } from '#errors';
import { clip } from '#text';
import { zoneCalled } from './zone-names.js';

/** Turns a wall-clock time, held as if it were UTC, into an instant. Both are epoch milliseconds. */
export type Clock = (wall: number) => number;

export const UTC: Clock = (wall) => wall;

function clockIn(zone: string): Clock {
  return (wall) => {
    const time = DateTime.fromMillis(wall, { zone: 'utc' }).setZone(zone, { keepLocalTime: true });
    // When the clocks go back, a time occurs twice. The first is meant.
    return Math.min(...time.getPossibleOffsets().map((reading) => reading.toMillis()));
  };
}

function clockDefinedBy(definition: string): Clock {
  const component = ICAL.Component.fromString(definition);
  const zone = new ICAL.Timezone(component);
  const [first] = component
    .getAllSubcomponents()
    .map((rule) => ({
      from: Date.parse(`${String(rule.getFirstPropertyValue('dtstart')).replace(/Z$/, '')}Z`),
      before: rule.getFirstPropertyValue('tzoffsetfrom') as ICAL.UtcOffset | null,
    }))
    .toSorted((a, b) => a.from - b.from);
  return (wall) => {
    // ical.js wrongly treats any time before the zone's first offset change as UTC.
    const early = first && wall < first.from ? first.before?.toSeconds() : undefined;
    return wall - (early ?? zone.utcOffset(ICAL.Time.fromJSDate(new Date(wall), true))) * 1000;
  };
}

/** The zones that one calendar names. */
export class Zones {
  /** For times that name no zone. */
  readonly floating: Clock;
  /** The calendar's own zone, as far as it is known. All-day events begin at midnight there. */
  readonly home: Clock;
  private readonly clocks = new Map<string, Clock | undefined>();

  /** `definitions` are the VTIMEZONE blocks, by id. */
  constructor(
    private readonly definitions: Map<string, string>,
    declared: string | undefined,
    fallback: string,
  ) {
    const own = declared ? this.find(declared) : undefined;
    const [first] = definitions.keys();
    this.floating = own ?? clockIn(fallback);
    this.home = own ?? (first ? this.find(first) : undefined) ?? UTC;
  }

  named(id: string): Clock {
    const clock = this.find(id);
    if (!clock) throw new Refusal(`its time zone, ${clip(id, 60)}, is not defined`);
    return clock;
  }

  private find(id: string): Clock | undefined {
    if (!this.clocks.has(id)) this.clocks.set(id, this.resolve(id));
    return this.clocks.get(id);
  }

  /** A standard zone name is preferred to the calendar's own definition, which often covers only some years. */
  private resolve(id: string): Clock | undefined {
    if (id.includes('/') && IANAZone.isValidZone(id)) return clockIn(id);
    const definition = this.definitions.get(id);
    if (definition?.includes('TZOFFSETTO')) return clockDefinedBy(definition);
    const known = zoneCalled(id);
    return known ? clockIn(known) : undefined;
  }
}
