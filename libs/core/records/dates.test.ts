import fc from 'fast-check';
import { readWhen, showTime } from '#records';

const zone = 'America/New_York';
// A Monday afternoon there.
const now = new Date('2027-01-04T20:00:00Z');
const read = (text, more = {}) => readWhen(text, { zone, now, ...more });

test.each([
  ['Friday 8pm', '2027-01-09T01:00:00.000Z'],
  ['on fri at 8:30 p.m.', '2027-01-09T01:30:00.000Z'],
  ['Monday 2pm', '2027-01-11T19:00:00.000Z'],
  ['tomorrow at noon', '2027-01-05T17:00:00.000Z'],
  ['tonight at 8', '2027-01-05T01:00:00.000Z'],
  ['tonight at 12', '2027-01-05T05:00:00.000Z'],
  ['tonight at 1am', '2027-01-05T06:00:00.000Z'],
  ['midnight tonight', '2027-01-05T05:00:00.000Z'],
  ['Monday night 1am', '2027-01-05T06:00:00.000Z'],
  ['Friday night at 1', '2027-01-09T06:00:00.000Z'],
  ['tomorrow night 11', '2027-01-06T04:00:00.000Z'],
  ['in 15 seconds', '2027-01-04T20:00:15.000Z'],
  ['“Friday 12 noon”', '2027-01-08T17:00:00.000Z'],
  ['in 2 hours', '2027-01-04T22:00:00.000Z'],
  ['Oct 3 20:00', '2027-10-04T00:00:00.000Z'],
  ['Oct 3 08:30', '2027-10-03T12:30:00.000Z'],
  ['3rd of October 2027, 8pm ET', '2027-10-04T00:00:00.000Z'],
  ['July 4 5pm PT', '2027-07-05T00:00:00.000Z'],
  ['July 4 8pm EST', '2027-07-05T00:00:00.000Z'],
  ['July 4 8pm PST', '2027-07-05T03:00:00.000Z'],
  ['July 4 8pm MST', '2027-07-05T03:00:00.000Z'],
  ['July 4th @ 8p Pacific time', '2027-07-05T03:00:00.000Z'],
  ['July 4 — 8 pm Eastern', '2027-07-05T00:00:00.000Z'],
  ['July 4 (20h30)', '2027-07-05T00:30:00.000Z'],
  ['the 15th at 8pm', '2027-01-16T01:00:00.000Z'],
  ['2027-03-14 10:00', '2027-03-14T14:00:00.000Z'],
  ['2027-03-14 8pm', '2027-03-15T00:00:00.000Z'],
  ['2027-03-14T10:00:00+01:00', '2027-03-14T09:00:00.000Z'],
  ['25/12/2027 7pm', '2027-12-26T00:00:00.000Z'],
  ['Sat, Oct 3, 2026, 8:00 PM EDT', '2026-10-04T00:00:00.000Z'],
])('%s is %s', async (text, iso) => {
  expect(await read(text)).toMatchObject({ at: new Date(iso), hasTime: true });
});

test.each([
  ['today', '2027-01-04'],
  ['Jan 4', '2027-01-04'],
  ['Jan 3', '2028-01-03'],
  ['last Friday', '2027-01-01'],
  ['by Friday', '2027-01-08'],
  ['next Monday', '2027-01-11'],
  ['in 3 days', '2027-01-07'],
  ['the 2nd', '2027-02-02'],
  ['EOD tues', '2027-01-05'],
  ['day after tomorrow', '2027-01-06'],
  ['12/25', '2027-12-25'],
  ['25.12.27', '2027-12-25'],
  ['5/5/2027', '2027-05-05'],
  ['2027/03/04', '2027-03-04'],
  ['4-Mar-27', '2027-03-04'],
  ['Oct 3 2026', '2026-10-03'],
])('%s is the day %s', async (text, day) => {
  expect(await read(text)).toMatchObject({ day, hasTime: false });
});

test.each([
  ['3/4', 'do you mean Mar 4 or Apr 3?'],
  ['03.04.2027', 'do you mean Mar 4 2027 or Apr 3 2027?'],
  ['Friday at 8', 'do you mean 8:00 AM or 8:00 PM?'],
  ['next Friday', 'Fri, Jan 8, 2027 or Fri, Jan 15, 2027?'],
  ['Friday Oct 3 2027', 'that date is Sun, Oct 3, 2027'],
  ['March 14 2:30am', 'The clocks skip that time'],
  ['2027-11-07 01:30', '2027-11-07T01:30-04:00 or 2027-11-07T01:30-05:00?'],
  ['Friday at midnight', 'start that day or end it'],
  ['in 2 weeks at 8', '8:00 AM or 8:00 PM?'],
  ['tonight 12pm', '12:00 AM or 12:00 PM?'],
  ['Friday evening at 12', '12:00 AM or 12:00 PM?'],
  ['Friday morning 8pm', '8:00 AM or 8:00 PM?'],
  ['this weekend', 'When exactly'],
  ['in a few days', 'When exactly'],
  ['October', 'Which day'],
  ['next week', 'Which day'],
  ['Oct 3 to Oct 5', 'When does it start?'],
  ['Oct 3 8–10pm', 'When does it start?'],
  ['Apr 25 20', 'the year 2020 or 20:00?'],
  ['13/13', "can't read"],
  ['Feb 30', "can't read"],
  ['2027-02-30', "can't read"],
  ['Friday or Saturday', "can't read"],
  ['whenever', "can't read"],
])('%s is refused', async (text, words) => {
  await expect(read(text)).rejects.toThrow(words);
});

test('just after midnight, "tonight at 1" is the same night', async () => {
  const { at } = await read('tonight at 1', { now: new Date('2027-01-05T05:30:00Z') });
  expect(at).toEqual(new Date('2027-01-05T06:00:00Z'));
});

test('a day is counted in the zone, and not in UTC', async () => {
  expect((await read('tomorrow', { now: new Date('2027-01-05T03:00:00Z') })).day).toBe('2027-01-05');
  expect((await read('tomorrow', { zone: 'Asia/Tokyo' })).day).toBe('2027-01-06');
});

test('a time that was shown reads back as itself', async () => {
  const minutes = fc.integer({ min: Date.UTC(2020, 0) / 60_000, max: Date.UTC(2040, 0) / 60_000 });
  const zones = fc.constantFrom(zone, 'America/Los_Angeles', 'Asia/Kolkata', 'Europe/Berlin', 'UTC');
  await fc.assert(
    fc.asyncProperty(minutes, zones, async (minute, inZone) => {
      const at = new Date(minute * 60_000);
      expect((await read(showTime(at, inZone), { zone: inZone })).at).toEqual(at);
    }),
    { seed: 7 },
  );
});
