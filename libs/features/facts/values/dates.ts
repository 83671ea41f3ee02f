import { DateTime } from 'luxon';
import { type CalendarDate, type Day, END, type Spelling, spelling, START, THROUGH, type Value } from './value.js';

/** English, Spanish, Portuguese, French and German. */
const MONTHS = [
  'january|jan|enero|janeiro|janvier|januar',
  'february|feb|febrero|fevereiro|février|februar',
  'march|mar|marzo|março|mars|märz',
  'april|apr|abril|avril',
  'may|mayo|maio|mai',
  'june|jun|junio|junho|juin|juni',
  'july|jul|julio|julho|juillet|juli',
  'august|aug|agosto|août',
  'september|sept|sep|septiembre|setembro|septembre',
  'october|oct|octubre|outubro|octobre|oktober',
  'november|nov|noviembre|novembro|novembre',
  'december|dec|diciembre|dezembro|décembre|dezember',
];
export const WEEKDAYS = [
  'monday|mon',
  'tuesday|tues|tue',
  'wednesday|wed',
  'thursday|thurs|thu',
  'friday|fri',
  'saturday|sat',
  'sunday|sun',
];

const WEEKDAY = String.raw`(?:(?<weekday>${WEEKDAYS.join('|')})\.?,?\s{1,5}(?:the\s)?)?`;
const MONTH = `(?<month>${MONTHS.join('|')})${END}`;
const DAY = String.raw`(?:3[01]|[12]\d|0?[1-9])`;
const NTH = '(?:st|nd|rd|th|er)';
const YEAR = String.raw`(?:\.?,?\s(?:de\s)?(?<year>(?:19|20)\d\d)${END})?`;
/** The dot in "am 1. März". It needs a German word before it, or "1. March" could be an item of a numbered list. */
const GERMAN_DOT = String.raw`(?:(?<=\b(?:am|ab|bis|vom|zum|de[nr]|\w+tag,?|mittwoch,?)\s\d\d?)\.)?`;
const NO_CLOCK = String.raw`(?![:.]\d|\s?[ap]\.?m${END}|%)`;

const numberIn = (names: string[], name?: string) =>
  names.findIndex((spellings) => spellings.split('|').includes(name?.toLowerCase() ?? '')) + 1 || undefined;
const numeric = (digits?: string) => (digits ? Number(digits.length === 2 ? `20${digits}` : digits) : undefined);

function date(readings: Day[], weekday?: string): CalendarDate[] {
  const possible = readings.filter(({ month = 1, day = 1 }) => month >= 1 && month <= 12 && day >= 1 && day <= 31);
  return possible.length > 0 ? [{ kind: 'date', readings: possible, weekday: numberIn(WEEKDAYS, weekday) }] : [];
}

const named: Spelling['read'] = ({ weekday, month, day, last, year }) => {
  // In lower case these are verbs.
  if (/^(?:may|march|mar)$/.test(month ?? '') && !weekday && !year) return [];
  const on = (number?: string) => [{ year: numeric(year), month: numberIn(MONTHS, month), day: Number(number) }];
  return [...date(on(day), weekday), ...(last ? date(on(last)) : [])];
};

function moment(iso: string, zone: string): Value[] {
  const at = DateTime.fromISO(iso.replace(' ', 'T'), { zone });
  if (!at.isValid) return [];
  return [
    ...date([{ year: at.year, month: at.month, day: at.day }]),
    { kind: 'time', readings: [at.hour * 60 + at.minute], at: at.toMillis() },
  ];
}

export const MOMENTS = spelling(
  String.raw`${START}\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)`,
  (_, { text, zone }) => moment(text, zone),
);

export const DATES: Spelling[] = [
  spelling(String.raw`${START}${WEEKDAY}(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)${END}`, (found) =>
    date([{ year: Number(found['year']), month: Number(found['month']), day: Number(found['day']) }], found['weekday']),
  ),
  spelling(
    String.raw`${START}${WEEKDAY}${MONTH}\.?\s{1,5}(?:the\s)?(?<day>${DAY})${NTH}?${END}${NO_CLOCK}(?:${THROUGH}(?<last>${DAY})${NTH}?${END}${NO_CLOCK})?${YEAR}`,
    named,
  ),
  spelling(
    String.raw`${START}${WEEKDAY}(?<![:#])(?<day>${DAY})${NTH}?(?:${THROUGH}(?<last>${DAY})${NTH}?)?${GERMAN_DOT}\s{1,5}(?:of\s|de\s)?${MONTH}${YEAR}`,
    named,
  ),
  spelling(String.raw`${START}${MONTH}\.?\s(?:of\s|de\s)?(?<year>20\d\d)${END}`, ({ month, year }) =>
    date([{ year: numeric(year), month: numberIn(MONTHS, month) }]),
  ),
  spelling(
    String.raw`${START}${WEEKDAY}(?<![/.])(?<first>\d\d?)(?:/|\.(?=\d\d?\.\d{4}))(?<second>\d\d?)(?:[/.](?<year>\d{4}|\d\d))?${END}(?!/)`,
    ({ weekday, first, second, year }, { before }) => {
      // With no other sign of a date, 1/2 may be a fraction or a score.
      if (
        !weekday &&
        !year &&
        !/(?:\b(?:on|by|until|till|from|due|date is|date:|starts?|ends?|opens?|closes?)\s+)$/i.test(before)
      )
        return [];
      const on = (month?: string, day?: string) => ({ year: numeric(year), month: Number(month), day: Number(day) });
      return date([on(first, second), on(second, first)], weekday);
    },
  ),
  spelling(
    String.raw`${START}${WEEKDAY}(?<=the\s)(?<!(?:you are|you['’]re|was) the\s)(?<day>${DAY})${NTH}${END}(?=\s*(?:[.,!?;)]|$|(?:at|from|and|or)\s))`,
    ({ weekday, day }) => date([{ day: Number(day) }], weekday),
  ),
];
