import type { ParsedResult } from 'chrono-node';
import { DateTime, FixedOffsetZone } from 'luxon';
import { Refusal } from '#errors';
import { clip } from '#text';
import { NIGHT, respell, usZoneIn } from './date-spellings.js';

export interface When {
  /** Without a time, the start of the day. */
  at: Date;
  /** YYYY-MM-DD, in the zone. */
  day: string;
  hasTime: boolean;
  /** Words that stand where a time would, such as "morning" or "EOD". */
  partOfDay?: string;
}

export interface DateContext {
  zone: string;
  now?: Date;
  /** Whether 3/4 has the day or the month first, if the context shows that. */
  order?: DateOrder;
  /** Whether 8:30 means the morning, as it does in a file. A person in a chat may mean the evening. */
  clock24?: boolean;
}

export type DateOrder = 'day first' | 'month first';

const LONGEST = 100;
/** Until this hour, "Friday night" goes on into Saturday. */
const NIGHT_ENDS = 6;
const ISO = /^\d{4}-\d\d-\d\d(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;
const NUMERIC = /(?<![\d:/.-])(\d{1,2})(?:([/.-])(\d{1,2})\2(\d{4}|\d\d)|\/(\d{1,2}))(?![\d:/])/;
const FILLER = /\b(?:on|at|by|the|until|till|due|o'?clock)\b|[\s,.]/gi;
const PART_OF_DAY = /\b(?:morning|afternoon|evening|(?:to)?night|eod|end of (?:the )?day)\b/i;
const VAGUE = /\b(?:weekend|few|several|after \d)|\d\.\d+ ?(?:d|w|mo|y)/i;
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

// Luxon asks Intl for every name and offset, which is slow enough to show in a list of twenty dates.
const DAY_FORMAT = new Intl.DateTimeFormat('en-US', {
  weekday: 'short',
  month: 'short',
  day: 'numeric',
  year: 'numeric',
  timeZone: 'UTC',
});
const timeFormats = new Map<string, Intl.DateTimeFormat>();

/** "Sat, Oct 3, 2026", from YYYY-MM-DD. */
export function showDay(day: string): string {
  return DAY_FORMAT.format(new Date(day.slice(0, 10)));
}

/** "Sat, Oct 3, 2026, 8:00 PM EDT" */
export function showTime(at: Date | string, zone: string): string {
  let format = timeFormats.get(zone);
  if (!format) {
    const { weekday, month, day, year } = DAY_FORMAT.resolvedOptions() as Intl.DateTimeFormatOptions;
    const clock = { hour: 'numeric', minute: '2-digit', timeZoneName: 'short', timeZone: zone } as const;
    timeFormats.set(zone, (format = new Intl.DateTimeFormat('en-US', { weekday, month, day, year, ...clock })));
  }
  return format.format(new Date(at)).replace(/\s/g, ' ');
}

/** A stored day, with its time if it has one. */
export function showDayOrTime(value: string, zone: string): string {
  return value.includes('T') ? showTime(value, zone) : showDay(value);
}

export function showWhen({ at, day, hasTime }: When, zone: string): string {
  return hasTime ? showTime(at, zone) : showDay(day);
}

/** Whether the day or the month comes first, if only one is possible, as in 25/12/2027. */
export function orderShownBy(text: string): DateOrder | undefined {
  const [, first, , second] = NUMERIC.exec(text) ?? [];
  if (Number(first) > 12) return 'day first';
  return Number(second) > 12 ? 'month first' : undefined;
}

/** Reads text that is a date and nothing else. One that could mean two things is refused with a question. */
export async function readWhen(typed: string, context: DateContext): Promise<When> {
  const text = typed.trim();
  const iso = ISO.exec(text);
  if (iso) {
    const time = DateTime.fromISO(text.replace(' ', 'T').replace(' ', ''), { zone: context.zone });
    if (!time.isValid) throw unreadable(text);
    if (iso[1] && !iso[2]) checkClockChange(time, Number(iso[1].slice(0, 2)));
    return whenOf(time, Boolean(iso[1]));
  }
  const now = DateTime.fromJSDate(context.now ?? new Date(), { zone: context.zone });
  const result = await parseWhole(text, now, context.order);
  if (!result) throw unreadable(text);
  const when = resolve(result, text, now, context);
  const partOfDay = when.hasTime ? undefined : PART_OF_DAY.exec(text)?.[0];
  return partOfDay ? { ...when, partOfDay } : when;
}

/** Whether the text is a time of day that names no day, such as "9pm ET". */
export async function isClockAlone(text: string): Promise<boolean> {
  const { start } = (!ISO.test(text) && (await parseWhole(text, DateTime.now(), 'month first'))) || {};
  return start !== undefined && start.isCertain('hour') && !start.isCertain('day') && !start.isCertain('weekday');
}

/** Whether the whole text is a date. `readWhen` may still refuse it as ambiguous. */
export async function isWhen(text: string): Promise<boolean> {
  return ISO.test(text) || (await parseWhole(text, DateTime.now(), 'month first')) !== undefined;
}

async function parseWhole(typed: string, now: DateTime, order?: DateOrder): Promise<ParsedResult | undefined> {
  if (typed.length > LONGEST) return undefined;
  const { casual } = await import('chrono-node/en');
  const text = spellOutMonth(respell(typed, now), order);
  const forwardDate = !/\b(?:last|past)\b/i.test(text);
  const [result] = casual.parse(text, { instant: now.toJSDate(), timezone: now.offset }, { forwardDate });
  return result && !text.replace(result.text, ' ').replace(FILLER, '') ? result : undefined;
}

function spellOutMonth(text: string, known: DateOrder | undefined): string {
  return text.replace(NUMERIC, (date, first: string, _, middle?: string, year: string = '', last?: string) => {
    const [a, b] = [Number(first), Number(middle ?? last)];
    const spell = (month: number, day: number) =>
      `${MONTHS[month - 1]} ${day} ${year && year.padStart(4, '20')}`.trim();
    if (Math.min(a, b) > 12 || Math.min(a, b) < 1) return date;
    const order = a === b || b > 12 ? 'month first' : a > 12 ? 'day first' : known;
    if (!order) throw question(date, spell(a, b), spell(b, a));
    return order === 'month first' ? spell(a, b) : spell(b, a);
  });
}

function resolve(result: ParsedResult, typed: string, now: DateTime, { zone, clock24 }: DateContext): When {
  const { start, end, text } = result;
  if (end) throw new Refusal(`"${typed}" is a span of time. When does it start?`);
  const part = (unit: 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second') => start.get(unit) ?? 0;
  const hasTime = start.isCertain('hour');
  const isRelative = start.tags().has('result/relativeDate');
  if (!hasTime && !isRelative && !start.isCertain('day') && !start.isCertain('weekday'))
    throw new Refusal(`Which day do you mean by "${text}"?`);
  if (VAGUE.test(text)) throw new Refusal(`When exactly do you mean by "${typed}"?`);
  if (/^(?:next|this|last) (?:week|month|year)$/i.test(text)) throw new Refusal(`Which day ${text.toLowerCase()}?`);

  const [, yearOrHour] = /^(?:\w+,? )?[a-z]{3,}\.? \d\d?(?:st|nd|rd|th)? ([01]\d|2[0-3])$/i.exec(text) ?? [];
  if (yearOrHour && !hasTime) throw question(text, `the year 20${yearOrHour}`, `${yearOrHour}:00`);
  if (/\S.*midnight|midnight.*\S/i.test(text.replace(FILLER, '')))
    throw new Refusal(`"${text}" could start that day or end it. Do you mean 12:00 AM or 11:59 PM?`);

  // "In 2 hours" is a span from now, and names no time on the clock.
  const isSpan = start.tags().has('result/relativeDateAndTime') || start.tags().has('casualReference/now');
  const hour = hasTime && !isSpan ? hourOf(result, typed, clock24) : part('hour');
  const isAfterMidnight = hasTime && NIGHT.test(typed) && hour < NIGHT_ENDS;
  const second = /sec|:\d\d:/i.test(text) ? part('second') : 0;
  const clock = hasTime && { hour, minute: part('minute'), second };

  const namesOwnZone = () => [1, 7].some((month) => text.toUpperCase().includes(` ${zoneName(now.set({ month }))}`));
  const named = hasTime && start.isCertain('timezoneOffset') && !namesOwnZone();
  const clockZone = named ? (usZoneIn(text) ?? FixedOffsetZone.instance(start.get('timezoneOffset') ?? 0)) : zone;
  let time: DateTime = DateTime.fromObject(
    { year: part('year'), month: part('month'), day: part('day'), ...clock },
    { zone: clockZone },
  );
  if (!time.isValid) throw unreadable(text);
  // "Jan 4" on January 4 is today, although the moment that chrono assumes for it may have passed.
  if (!start.isCertain('year') && time.minus({ years: 1 }).hasSame(now, 'day')) time = time.minus({ years: 1 });
  // At half past midnight, "tonight at 1" is half an hour away.
  const isThisNight = /tonight/i.test(typed) && time > now;
  const nights = { days: isAfterMidnight && !isThisNight ? 1 : 0 };
  // "Monday 2pm" on a Monday evening is a week away.
  const isBareWeekday = start.isCertain('weekday') && !start.isCertain('day') && !/\b(?:last|past|this)\b/i.test(text);
  if (isBareWeekday && hasTime && time.plus(nights) < now) time = time.plus({ weeks: 1 });
  // "Monday night at 1" on a Monday is the coming night, although 1 AM that day has passed.
  if (isBareWeekday && isAfterMidnight && !/next/i.test(text) && time.minus({ weeks: 1 }).hasSame(now, 'day'))
    time = time.minus({ weeks: 1 });
  checkWeekday(time, now, text, start.isCertain('weekday') ? start.get('weekday') : null);
  time = time.plus(nights);
  if (hasTime && !isSpan) checkClockChange(time, hour);
  return whenOf(time.setZone(zone), hasTime);
}

/** The hour on the 24-hour clock. One that could be in either half of the day is refused with a question. */
function hourOf({ start, text }: ParsedResult, typed: string, clock24 = false): number {
  const hour = start.get('hour') ?? 0;
  const clock = `${hour % 12 || 12}:${String(start.get('minute') ?? 0).padStart(2, '0')}`;
  const whichHalf = () => question(typed, `${clock} AM`, `${clock} PM`);
  const saysHalf = /\d ?[ap]\.?m\b|\b0\d:\d\d|\bnoon|midday|midnight/i.test(text);
  if (NIGHT.test(typed)) {
    const atNight = saysHalf || hour > 12 ? hour : hour % 12 < 5 ? hour % 12 : hour + 12;
    if (atNight >= NIGHT_ENDS && atNight < 16) throw whichHalf();
    return atNight;
  }
  if (/morning/i.test(text) && hour > 12) throw whichHalf();
  if (saysHalf) return hour;
  const isUnsure = PART_OF_DAY.test(text)
    ? hour % 12 === 0 && !/afternoon/i.test(text)
    : hour >= 1 && hour <= 11 && !clock24;
  if (isUnsure) throw whichHalf();
  return hour;
}

function checkWeekday(time: DateTime, now: DateTime, text: string, weekday: number | null): void {
  if (weekday === null) return;
  if (time.weekday % 7 !== weekday)
    throw new Refusal(`"${text}" doesn't fit: that date is ${showDay(dayOf(time))}. Which day do you mean?`);
  const sooner = time.minus({ weeks: 1 });
  if (/\bnext (?!week)/i.test(text) && dayOf(sooner) > dayOf(now))
    throw question(text, showDay(dayOf(sooner)), showDay(dayOf(time)));
}

function checkClockChange(time: DateTime, hour: number): void {
  if (time.hour !== hour % 24)
    throw new Refusal(`The clocks skip that time on ${showDay(dayOf(time))}. Which time do you mean?`);
  const [first, second] = time.getPossibleOffsets().map((reading) => reading.toFormat("yyyy-MM-dd'T'HH:mmZZ"));
  if (second) throw new Refusal(`The clocks go back, so that time comes twice. Do you mean ${first} or ${second}?`);
}

const zoneName = (time: DateTime) => time.setLocale('en-US').offsetNameShort;
const dayOf = (time: DateTime) => time.toISODate() ?? '';
const whenOf = (time: DateTime, hasTime: boolean): When => ({ at: time.toJSDate(), day: dayOf(time), hasTime });
const question = (text: string, one: string, other: string) =>
  new Refusal(`By "${text}", do you mean ${one} or ${other}?`);
const unreadable = (text: string) =>
  new Refusal(`I can't read "${clip(text, 40)}" as a date. Write it like Oct 3, Friday 8pm or 2027-10-03 20:00.`);
