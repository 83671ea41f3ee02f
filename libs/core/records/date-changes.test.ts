import fc from 'fast-check';
import { column, showDayOrTime } from '#records';

const zone = 'America/New_York';
const context = { zone, now: new Date('2027-01-04T20:00:00Z') };
const TIMED = '2027-07-04T20:00-04:00';

test.each([
  ['today 9pm', undefined, '2027-01-04T21:00-05:00'],
  ['2027-03-04 00:00:00', undefined, '2027-03-04'],
  ['9pm', '2027-07-04', '2027-07-04T21:00-04:00'],
  ['9pm', TIMED, '2027-07-04T21:00-04:00'],
  ['Dec 5', TIMED, '2027-12-05T20:00-05:00'],
  ['Dec 5', '2027-07-04', '2027-12-05'],
  ['the 5th', TIMED, '2027-07-05T20:00-04:00'],
  ['the 30th', '2027-07-04', '2027-06-30'],
  ['the 5th', '2026-11-04', '2027-01-05'],
  ['a week later', '2027-07-04', '2027-07-11'],
  ['Dec 5 all day', TIMED, '2027-12-05'],
  ['all day', TIMED, '2027-07-04'],
  ['EOD', TIMED, '2027-01-04'],
  [TIMED, undefined, TIMED],
])('the deadline "%s", in place of %s, is %s', async (typed, before, stored) => {
  expect(await column.day({ deadline: true }).read(typed, context, before)).toBe(stored);
});

test.each([
  ['tonight', undefined],
  ['Friday morning', TIMED],
  ['an hour later', '2027-07-04'],
])('"%s", in place of %s, needs a time', async (typed, before) => {
  for (const field of [column.day(), column.time()])
    await expect(field.read(typed, context, before)).rejects.toThrow('What time on');
});

test('the day, the hour and the minute survive, whether they are typed together or one after the other', async () => {
  const between = (min, max) => fc.integer({ min, max });
  const fields = fc.constantFrom(column.day(), column.time());
  await fc.assert(
    fc.asyncProperty(
      fields,
      between(1, 30),
      between(1, 12),
      between(10, 59),
      fc.constantFrom('AM', 'PM'),
      async (field, date, hour, minute, half) => {
        const [day, clock] = [`Jun ${date}`, `${hour}:${minute} ${half}`];
        for (const steps of [[`${day} ${clock}`], [day, clock], [clock, day]]) {
          let stored = await field.read('Dec 1 6pm', context);
          for (const typed of steps) stored = await field.read(typed, context, stored);
          expect(showDayOrTime(stored, zone)).toContain(`${day}, 2027, ${clock}`);
        }
      },
    ),
    { seed: 7, numRuns: 40 },
  );
});
