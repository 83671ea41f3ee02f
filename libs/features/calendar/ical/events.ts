import ICAL from 'ical.js';
import { checkCount } from '#bounds';
import { Refusal } from '#errors';
import { clip, decodeText } from '#text';
import { type Clock, UTC, Zones } from './zones.js';

/** A date or a time as the calendar wrote it, with its zone. */
export interface CalendarTime {
  /** The wall-clock time in epoch milliseconds, as if it were UTC. */
  wall: number;
  isDate: boolean;
  /** Undefined if the value names no time zone. */
  clock?: Clock;
}

export interface CalendarEntry {
  uid: string;
  summary: string;
  location: string;
  isCancelled: boolean;
  isPrivate: boolean;
  sequence: number;
  start: CalendarTime;
  rules: string[];
  exceptRules: string[];
  extraDates: CalendarTime[];
  exceptDates: CalendarTime[];
  /** The occurrence of the series that this entry replaces. With `onward`, it replaces all later ones too. */
  replaces?: CalendarTime & { onward: boolean };
}

export interface Calendar {
  zones: Zones;
  /** Each event's text, not yet parsed, so that one damaged event does not spoil the others. */
  blocks: string[];
}

type Property = [name: string, parameters: Record<string, string | undefined>, type: string, ...values: unknown[]];

const MOST_EVENTS = 50_000;
/** The longest title, place or parameter list that is read. Each is parsed in one piece. */
const LONGEST_TEXT = 10_000;
const MOST_RULES = 20;
const MOST_DATES = 20_000;
const MOST_VALUES = 1_000_000;

const STAMP = /^(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d):?(\d\d)?(?:\.\d+)?)?(Z)?(?:\/.*)?$/i;

const blocksOf = (text: string, name: string) =>
  text
    .split(new RegExp(`^(?=BEGIN:${name}$)`, 'im'))
    .slice(1)
    .map((rest) => `${rest.split(new RegExp(`^END:${name}$`, 'im'), 1)[0]}END:${name}`);

/** A block's lines, by property name. Only the ones asked for are ever parsed. */
class Properties {
  private readonly lines = new Map<string, string[]>();

  constructor(block: string) {
    let depth = 0;
    for (const line of block.split('\n')) {
      const name = /^[\w-]+(?=[;:])/.exec(line)?.[0].toUpperCase();
      if (name === 'BEGIN') depth++;
      else if (name === 'END') depth--;
      else if (name && depth === 1) (this.lines.get(name) ?? this.lines.set(name, []).get(name))?.push(line);
    }
  }

  text(name: string): string {
    const [line] = this.lines.get(name) ?? [];
    return line ? (ICAL.parse.property(line.slice(0, LONGEST_TEXT)) as Property).slice(3).join(',').trim() : '';
  }

  /** The values as written. Calendars often mislabel the types of dates and rules, so ical.js does not convert them. */
  raw(name: string): { parameters: Property[1]; value: string }[] {
    return (this.lines.get(name) ?? []).map((written) => {
      // Exchange has been seen to close a zone's quotation mark after the date.
      const line = written.replace(/:([^:"]*)"$/, '":$1');
      const colon = line.lastIndexOf(':');
      const head = line
        .slice(name.length, Math.min(colon, LONGEST_TEXT))
        .replace(/;VALUE=[\w-]+/i, '')
        .replace(/;TZID=([^";]*:[^";]*)/i, ';TZID="$1"');
      const [, parameters] = ICAL.parse.property(`X-RAW${head}:`) as Property;
      return { parameters, value: line.slice(colon + 1).trim() };
    });
  }
}

/** Long lines are folded after a number of bytes, which can split a UTF-8 character. Those folds go before decoding. */
export function calendarText(bytes: Uint8Array, contentType?: string): string {
  const raw = Buffer.from(bytes).toString('latin1');
  return decodeText(Buffer.from(raw.replace(/\r?\n[ \t](?=[\x80-\xbf])/g, ''), 'latin1'), contentType);
}

export function openCalendar(raw: string, fallbackZone: string): Calendar {
  checkCount(raw, /\r\n?|[\n,]/g, MOST_VALUES, 'lines and listed values');
  checkCount(raw, /^BEGIN:V(?:EVENT|TIMEZONE)/gim, MOST_EVENTS, 'events');
  const text = raw
    .replace(/(?:\r\n?|\n)[ \t]/g, '')
    .split(/[\r\n]+/)
    .map((line) => line.trimEnd())
    .join('\n');
  const begin = text.search(/BEGIN:VCALENDAR$/im);
  if (begin < 0) {
    const hint = /^\s*</.test(text) ? " It is a web page. Use the calendar's iCal address, often ending in .ics." : '';
    throw new Refusal(`It is not an iCal calendar.${hint}`);
  }
  // In a calendar that was cut off, the missing events would look cancelled.
  if (!/^END:VCALENDAR$/im.test(text)) throw new Refusal('The calendar is cut short: it has no END:VCALENDAR.');

  const definitions = new Map(blocksOf(text, 'VTIMEZONE').map((block) => [new Properties(block).text('TZID'), block]));
  const declared = /^X-WR-TIMEZONE[^:\n]*:(.+)$/im.exec(text)?.[1];
  return { zones: new Zones(definitions, declared, fallbackZone), blocks: blocksOf(text, 'VEVENT') };
}

export function readStamp(value: string, clock?: Clock): CalendarTime {
  const [, year, month, day, hour, minute, second = '00', utc] = STAMP.exec(value) ?? [];
  const date = `${year}-${month}-${day}`;
  const wall = Date.parse(hour ? `${date}T${hour}:${minute}:${second}Z` : date);
  if (Number.isNaN(wall) || new Date(date).getUTCDate() !== Number(day))
    throw new Refusal(`"${clip(value, 40)}" is not a date`);
  return hour ? { wall, isDate: false, clock: utc ? UTC : clock } : { wall, isDate: true };
}

export function summaryOf(block: string): string {
  return /^SUMMARY[^:\n]*:(.*)$/im.exec(block)?.[1] ?? '';
}

export function readEntry(block: string, zones: Zones): CalendarEntry {
  if (block.split(/^(?:R|EX)RULE/im).length > MOST_RULES + 1) throw new Refusal(`it has more than ${MOST_RULES} rules`);
  if (block.split(/[,:]\d{4}-?\d\d-?\d\d/, MOST_DATES + 2).length > MOST_DATES + 1)
    throw new Refusal(`it has more than ${MOST_DATES.toLocaleString('en-US')} dates`);
  const properties = new Properties(block);
  const stamps = (name: string) =>
    properties.raw(name).flatMap(({ parameters: { tzid, range }, value }) => {
      const clock = tzid && /T\d+(?!\d|Z)/i.test(value) ? zones.named(tzid.trim()) : undefined;
      const onward = range?.toUpperCase() === 'THISANDFUTURE';
      return value.split(',').flatMap((one) => (one.trim() ? { ...readStamp(one.trim(), clock), onward } : []));
    });
  const rules = (name: string) =>
    properties.raw(name).flatMap(({ value }) => value.replace(/\s/g, '').toUpperCase() || []);

  const [replaces] = stamps('RECURRENCE-ID');
  const [start = replaces] = stamps('DTSTART');
  if (!start) throw new Refusal('it has no start');
  return {
    uid: properties.text('UID'),
    summary: properties.text('SUMMARY'),
    location: properties.text('LOCATION'),
    isCancelled: /^CANCELL?ED$/i.test(properties.text('STATUS')),
    isPrivate: /^(?:PRIVATE|CONFIDENTIAL)$/i.test(properties.text('CLASS')),
    sequence: Number(properties.raw('SEQUENCE')[0]?.value) || 0,
    start,
    rules: rules('RRULE'),
    exceptRules: rules('EXRULE'),
    extraDates: stamps('RDATE'),
    exceptDates: stamps('EXDATE'),
    replaces,
  };
}
