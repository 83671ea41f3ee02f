import fc from 'fast-check';
import { BATTLES } from './collections.js';
import { parseBattle, withStart } from './typed-battles.js';

const read = (typed) => withStart(parseBattle(typed));

test.each([
  ['Ada vs Bo on Friday at 8pm', 'Ada vs Bo', 'on Friday at 8pm'],
  ['Ada vs Bo, Apr 26, 8pm', 'Ada vs Bo', 'Apr 26, 8pm'],
  ['Sun Apr 25 — Ada vs Bo, 8pm ET', 'Ada vs Bo', 'Sun Apr 25 8pm ET'],
  ['Sunday: Ada vs Bo @ 8pm', 'Ada vs Bo', 'Sunday 8pm'],
  ['Apr 30 8pm Ada vs Bo', 'Ada vs Bo', 'Apr 30 8pm'],
  ['Sun Ra vs Maroon 5 May 3 8pm', 'Sun Ra vs Maroon 5', 'May 3 8pm'],
  ['Ada vs Bo 2038-04-27 20:00', 'Ada vs Bo', '2038-04-27 20:00'],
])('%s is %s, at %s', async (typed, artists, starts) => {
  expect(await read(typed)).toEqual({ artists, starts });
});

test.each([
  'Ada vs Friday 8pm',
  'Ada vs Bo Friday in the barn 8pm',
  'Ada vs Bo Friday or Saturday 8pm',
  'Ada vs Bo every Friday 8pm',
  'Ada vs Bo Friday 8pm for 2 hours',
  'Ada vs Bo July 4, Friday 8pm',
  'July 4 Ada vs Bo Friday 8pm',
])('%s gets a question', async (typed) => {
  await expect(read(typed)).rejects.toThrow('where the names end');
});

test('a stage or a link may follow without its label', async () => {
  expect(await read('Ada vs Bo Friday 8pm; voting; https://m.test/1')).toMatchObject({
    starts: 'Friday 8pm',
    stage: ' voting',
    link: ' https://m.test/1',
  });
});

test('a date and a time may have a label each', async () => {
  expect(await read('Ada vs Bo; date: July 4; time: 9pm')).toEqual({ artists: 'Ada vs Bo', starts: ' July 4; 9pm' });
});

test('no word is lost between the names and the date', async () => {
  const word = fc.constantFrom('Ada', 'vs', 'May', '5', 'Sun', 'Noon', '8pm', 'Friday');
  await fc.assert(
    fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 7 }), async (words) => {
      const { artists, starts } = await read(words.join(' ')).catch((error) => {
        if (error.code !== 'invalid') throw error;
        return { artists: words.join(' '), starts: '' };
      });
      expect(`${artists} ${starts}`.match(/\S+/g).toSorted()).toEqual(words.toSorted());
    }),
    { seed: 7 },
  );
});

test.each([
  ['one hour later', '2038-03-14T03:00'],
  ['30 minutes earlier', '2038-03-14T01:30'],
  ['+1 day', '2038-03-15T01:00'],
  ['a week later', '2038-03-21T01:00'],
  ['5pm Pacific', '2038-03-14T01:00'],
])('a battle that is moved to "%s" starts at %s', async (typed, start) => {
  expect(await BATTLES.fields.starts.read(typed, { zone: 'America/Chicago' }, '2038-03-14T02:00:00.000Z')).toBe(
    `${start}:00.000Z`,
  );
});
