import fc from 'fast-check';
import { nearest } from '#records';
import { postsOf } from './activation-posts.js';
import { SHIPPED } from './shipped.js';
import { nextMonday } from './weekly-ideas.js';

const ZONE = 'America/Chicago';
const plan = (fields) =>
  postsOf({ name: 'Art', magnet: 'M', kind: 'drop', saps: null, link: null, ...fields }, ZONE, '2027-03-01').map(
    ({ slot, at }) => `${slot.split('/')[0]} ${at.toISOString().slice(5, 16)}`,
  );

test('a campaign is nudged every third day, at ten local time across a clock change', () => {
  expect(plan({ kind: 'fan content', starts: '2027-03-10', ends: '2027-03-20' })).toEqual([
    'start 03-10T16:00',
    'nudge 03-13T16:00',
    'nudge 03-16T15:00',
    'end 03-19T15:00',
  ]);
});

test.each([
  ['2027-03-10', '2027-03-10', ['start 03-10T16:00']],
  ['2027-03-10', '2027-03-11', ['start 03-10T16:00', 'end 03-11T00:00']],
  ['2027-02-01', '2027-03-01', []],
  ['2027-03-10T21:00-06:00', '2027-03-13', ['start 03-11T03:00', 'end 03-12T16:00']],
  ['2027-03-10T21:00-06:00', '2027-03-11', ['start 03-11T03:00']],
  ['2027-03-10', '2027-03-12T17:00-06:00', ['start 03-10T16:00', 'end 03-11T16:00']],
  [null, null, []],
])('an activation from %s to %s has the posts %j', (starts, ends, posts) => {
  expect(plan({ starts, ends })).toEqual(posts);
});

test('ideas are due on the coming Monday at ten', () => {
  expect(nextMonday(new Date('2027-03-08T15:59Z'), ZONE).toUTC().toISO()).toBe('2027-03-08T16:00:00.000Z');
  expect(nextMonday(new Date('2027-03-08T16:00Z'), ZONE).toUTC().toISO()).toBe('2027-03-15T15:00:00.000Z');
});

test('a name with any one character changed still finds its Magnet alone', () => {
  const typo = fc.string({ unit: 'grapheme', maxLength: 1 });
  fc.assert(
    fc.property(fc.constantFrom(...SHIPPED), fc.nat(), typo, (magnet, index, typed) => {
      const at = index % magnet.name.length;
      expect(nearest(magnet.name.slice(0, at) + typed + magnet.name.slice(at + 1), SHIPPED)).toEqual([magnet]);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('a whole name beats a part of a longer one, and a part of two is ambiguous', () => {
  const all = [{ name: 'Vault' }, { name: 'Vault Two' }, { name: 'Season Two' }];
  expect(nearest('vault', all)).toEqual([all[0]]);
  expect(nearest('two', all)).toEqual(all.slice(1));
});
