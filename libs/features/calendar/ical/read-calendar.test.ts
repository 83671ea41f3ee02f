import fc from 'fast-check';
import { readCalendar } from './read-calendar.js';

const YEAR = { from: Date.UTC(2027, 0), to: Date.UTC(2028, 0) };
const event = (...lines) => ['BEGIN:VEVENT', 'UID:a', ...lines, 'END:VEVENT'];
const textOf = (...blocks) => ['BEGIN:VCALENDAR', ...blocks.flat(), 'END:VCALENDAR'].join('\r\n');
const read = async (content) => readCalendar(Buffer.from(content), YEAR, 'America/New_York');

async function starts(...blocks) {
  const { occurrences, problems } = await read(textOf(...blocks));
  expect(problems).toEqual([]);
  return occurrences.map(({ start, allDay }) => start.toISOString().slice(5, allDay ? 10 : 16));
}

const WEEKLY = ['DTSTART;TZID=Europe/Berlin:20270105T190000', 'RRULE:FREQ=WEEKLY;COUNT=4'];
const OUTLOOK_ZONE = [
  'BEGIN:VTIMEZONE',
  'TZID:(UTC+01:00) Amsterdam\\, Berlin',
  ['BEGIN:STANDARD', 'DTSTART:16010101T030000', 'TZOFFSETFROM:+0200', 'TZOFFSETTO:+0100'],
  ['RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10', 'END:STANDARD'],
  ['BEGIN:DAYLIGHT', 'DTSTART:16010101T020000', 'TZOFFSETFROM:+0100', 'TZOFFSETTO:+0200'],
  ['RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3', 'END:DAYLIGHT'],
  'END:VTIMEZONE',
].flat();

const LATE_ZONE = [
  ['BEGIN:VTIMEZONE', 'TZID:Ours', 'BEGIN:STANDARD', 'DTSTART:20271107T020000'],
  ['TZOFFSETFROM:-0400', 'TZOFFSETTO:-0500', 'END:STANDARD', 'END:VTIMEZONE'],
].flat();

test.each([
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('a calendar in %s is read, folded lines too', async (_, save) => {
  const event = 'BEGIN:VEVENT\r\nUID:1\r\nDTSTART:20270313T150000Z\r\nSUMMARY:Café ni\r\n ght\r\nEND:VEVENT';
  const { occurrences } = await read(save(`BEGIN:VCALENDAR\r\n${event}\r\nEND:VCALENDAR\r\n`));

  expect(occurrences).toMatchObject([{ summary: 'Café night' }]);
});

test.each([
  ['DTSTART:20270601T100000Z', 'RRULE:FREQ=WEEKLY;BYDAY=TU, TH;COUNT=2', ['06-01T10:00', '06-03T10:00']],
  ['DTSTART;VALUE=DATE:20270601', 'RRULE:FREQ=DAILY;BYHOUR=9;COUNT=2', ['06-01', '06-02']],
  ['DTSTART;TZID="Pacific Standard Time:20270601T100000"', 'RRULE:', ['06-01T17:00']],
])('the careless %s with %s is read', async (start, rule, expected) => {
  expect(await starts(event(start, rule))).toEqual(expected);
});

test('a daily event keeps its local time across a clock change', async () => {
  expect(await starts(event('DTSTART;TZID=America/Chicago:20270313T100000', 'RRULE:FREQ=DAILY;COUNT=2'))).toEqual([
    '03-13T16:00',
    '03-14T15:00',
  ]);
});

test.each([
  ['its own definition', OUTLOOK_ZONE, ';TZID="(UTC+01:00) Amsterdam, Berlin"', '10:00'],
  ['the same, unquoted', OUTLOOK_ZONE, ';TZID=(UTC+01:00) Amsterdam, Berlin', '10:00'],
  ['a Windows name', [], ';TZID=Pacific Standard Time', '19:00'],
  ["Outlook's label", [], ';TZID="(UTC-05:00) Eastern Time (US & Canada)"', '16:00'],
  ['a label with cities', [], ';TZID="(GMT+10:00) Canberra, Melbourne, Sydney"', '02:00'],
  ['cities alone', [], ';TZID="Amsterdam, Belgrade, Berlin"', '10:00'],
  ['an offset', [], ';TZID=GMT+0530', '06:30'],
  ['a definition that begins later', LATE_ZONE, ';TZID= Ours', '16:00'],
  ['a prefixed name', [], ';TZID=/mozilla.org/20070129_1/Europe/London', '11:00'],
  ["the calendar's zone", ['X-WR-TIMEZONE:Asia/Tokyo'], '', '03:00'],
  ["the fleet's zone", [], '', '16:00'],
])('a time is placed by %s', async (_, head, zone, time) => {
  expect(await starts(head, event(`DTSTART${zone}:20270701T120000`))).toEqual([`07-01T${time}`]);
});

test('occurrences are excluded, moved and cancelled, however they are named', async () => {
  expect(
    await starts(
      event('RECURRENCE-ID:20270119T180000Z', 'DTSTART:20270120T090000Z'),
      event(...WEEKLY, 'EXDATE;VALUE=DATE:20270112', 'RDATE;VALUE=PERIOD:20270301T100000Z/PT1H'),
      event('RECURRENCE-ID;TZID=Europe/Berlin:20270126T190000', 'STATUS:CANCELLED'),
    ),
  ).toEqual(['01-05T18:00', '01-20T09:00', '03-01T10:00']);
});

test('a change can hold for all later occurrences', async () => {
  const later = event('RECURRENCE-ID;RANGE=THISANDFUTURE:20270119T180000Z', 'DTSTART:20270120T170000Z');
  expect(await starts(event(...WEEKLY), later)).toEqual(['01-05T18:00', '01-12T18:00', '01-20T17:00', '01-27T17:00']);
});

test('only the latest revision counts', async () => {
  const leftOver = event('RECURRENCE-ID:20270601T170000Z', 'DTSTART:20270601T170000Z', 'RRULE:FREQ=WEEKLY');
  expect(await starts(event(...WEEKLY), event('DTSTART:20270202', 'SEQUENCE:1'), leftOver)).toEqual(['02-02']);
  expect(await starts(event(...WEEKLY), event(...WEEKLY, 'SEQUENCE:1', 'STATUS:CANCELLED'))).toEqual([]);
});

test("Outlook's all-day series includes its last day", async () => {
  const series = event('DTSTART;VALUE=DATE:20270701', 'RRULE:FREQ=WEEKLY;UNTIL=20270707T220000Z');
  expect(await starts(OUTLOOK_ZONE, series)).toEqual(['07-01', '07-08']);
});

test('a damaged event is named, and costs only itself', async () => {
  const other = (uid, ...lines) => ['BEGIN:VEVENT', `UID:${uid}`, `SUMMARY:${uid}`, ...lines, 'END:VEVENT'];
  const { occurrences, problems } = await read(
    textOf(
      other('Nowhere', 'DTSTART;TZID=Atlantis:20270701T120000'),
      other('Elsewhere', 'DTSTART;TZID="(UTC+09:00) Paris":20270701T120000'),
      other('Slip', 'DTSTART:20270701', 'RRULE:FREQ=DAILY;UNTL=20270702'),
      other('Never', 'DTSTART:20270230'),
      other('Endless', 'DTSTART:19700101T000000Z', 'RRULE:FREQ=SECONDLY'),
      other('Fine', 'DTSTART:20270701', 'a stray line', 'BEGIN:VALARM', 'STATUS:CANCELLED', 'END:VALARM'),
    ),
  );
  expect(occurrences.map(({ summary }) => summary)).toEqual(['Fine']);
  expect(problems.map((problem) => problem.split('"')[1])).toEqual([
    'Nowhere',
    'Elsewhere',
    'Never',
    'Slip',
    'Endless',
  ]);
});

test('what is not a whole calendar is refused', async () => {
  await expect(read('<html>Sign in</html>')).rejects.toThrow('It is a web page');
  await expect(read(textOf(event(...WEEKLY)).slice(0, -20))).rejects.toThrow('cut short');
});

test('a summary survives being escaped, and folded at any byte', async () => {
  const summaries = fc.string({ unit: fc.constantFrom(...Array.from('ab ,;:"\\né日🎸')), minLength: 1 });
  await fc.assert(
    fc.asyncProperty(summaries, fc.nat(), async (summary, cut) => {
      const bytes = Buffer.from(textOf(event('DTSTART:20270701', `SUMMARY:${summary.replace(/[\\,;]/g, '\\$&')}`)));
      const at = bytes.indexOf('SUMMARY') + 1 + (cut % (7 + Buffer.byteLength(summary)));
      const { occurrences } = await read(
        Buffer.concat([bytes.subarray(0, at), Buffer.from('\r\n '), bytes.subarray(at)]),
      );
      expect(occurrences.map((found) => found.summary)).toEqual([summary.trim()]);
    }),
    { seed: 7 },
  );
});
