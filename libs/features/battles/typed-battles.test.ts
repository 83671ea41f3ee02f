import fc from 'fast-check';
import { DateTime } from 'luxon';
import { newStart, parseBattle, withStart } from './typed-battles.js';

const ZONE = 'America/Chicago';
const RUNS = { seed: 7, numRuns: 150 };

const artist = fc.constantFrom('Ada', 'Sunday Sam', 'April', '50 Cent', 'Blink 182', 'Zoë', '初音');
const evening = fc
  .record({ days: fc.nat(700), hour: fc.integer({ min: 12, max: 23 }), minute: fc.constantFrom(0, 30) })
  .map(({ days, ...clock }) =>
    DateTime.fromISO('2038-01-01', { zone: ZONE, locale: 'en-US' }).plus({ days }).set(clock),
  );
const format = fc.constantFrom("LLLL d yyyy 'at' h:mma", 'ccc, LLL d, yyyy, h:mm a', 'yyyy-MM-dd HH:mm');
const iso = (time) => time.toUTC().toISO();

test('a typed battle keeps its artists and its time, even when a name looks like a date', () =>
  fc.assert(
    fc.asyncProperty(
      artist,
      artist,
      fc.constantFrom(' ', ', ', ' on '),
      evening,
      format,
      async (a, b, gap, time, as) => {
        const fields = await withStart(parseBattle(`${a} vs ${b}${gap}${time.toFormat(as)}`), ZONE);
        expect(fields).toEqual({ artists: `${a} vs ${b}`, starts: iso(time) });
      },
    ),
    RUNS,
  ));

test('a name that runs into the date gets a question, which a semicolon settles', async () => {
  const read = (gap) => withStart(parseBattle(`Ada vs DJ Noon${gap}January 1 2038 at 8pm`), ZONE);
  await expect(read(' ')).rejects.toThrow('Put a semicolon before the date.');
  expect(await read('; ')).toEqual({ artists: 'Ada vs DJ Noon', starts: ' January 1 2038 at 8pm' });
});

test('moving to a day keeps the local time, and moving to a time keeps the day', () =>
  fc.assert(
    fc.asyncProperty(evening, evening, async (from, to) => {
      const clockOf = ({ hour, minute }) => ({ hour, minute });
      expect(await newStart(to.toFormat('LLL d yyyy'), iso(from), ZONE)).toBe(iso(to.set(clockOf(from))));
      expect(await newStart(to.toFormat('h:mm a'), iso(from), ZONE)).toBe(iso(from.set(clockOf(to))));
    }),
    RUNS,
  ));
