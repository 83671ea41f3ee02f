import fc from 'fast-check';
import { DateTime } from 'luxon';
import { FIRST_REPLIES } from '../../testkit/facts/first-replies.js';
import { ratesOn } from '../../testkit/facts/rates.js';
import { checkFacts } from './index.js';

const zone = 'America/New_York';
const doubts = (reply, evidence, question = '') =>
  checkFacts(reply, { evidence: [evidence], question, zone })?.unsupported.map(({ text }) => text) ?? [];
const seeded = { seed: 7, numRuns: 100 };

test('the first labelled set is judged as labelled, but for the known limits', () => {
  expect(ratesOn(FIRST_REPLIES)).toMatchObject({
    missed: ['The stage costs $5,000.', 'Doors open at 6 PM.'],
    falseAlarms: ['Shoot 16:9 or 9:16 at 1080p, 120 bpm works.'],
  });
});

test('an amount passes in each spelling, and fails when it is a cent off', () => {
  const spellings = [(n) => `$${n.toFixed(2)}`, (n) => `${n.toLocaleString('en-US')} dollars`, (n) => `USD ${n}`];
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e10 }), fc.constantFrom(...spellings), (cents, spell) => {
      const evidence = `Pledged: ${(cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' })}`;
      expect(doubts(`It is ${spell(cents / 100)}.`, evidence)).toEqual([]);
      expect(doubts(`It is ${spell((cents + 1) / 100)}.`, evidence)).toHaveLength(1);
    }),
    seeded,
  );
});

test("a moment passes as the fleet's zone shows it, and fails a day and an hour later", () => {
  const formats = ["cccc, LLLL d 'at' h:mm a", 'd LLL yyyy, HH:mm', "yyyy-MM-dd 'at' h:mma", 'M/d/yyyy h:mm a'];
  fc.assert(
    fc.property(fc.integer({ min: 29e6, max: 32e6 }), fc.constantFrom(...formats), (minutes, format) => {
      const at = DateTime.fromMillis(minutes * 60_000, { zone, locale: 'en-US' });
      const evidence = JSON.stringify({ startsAt: at.toJSDate() });
      expect(doubts(at.toFormat(format), evidence)).toEqual([]);
      expect(doubts(at.plus({ days: 1, hours: 1 }).toFormat(format), evidence)).toHaveLength(2);
    }),
    seeded,
  );
});

test('any text is supported by itself', () => {
  const pieces = fc.constantFrom(
    ...'$ 1 25 2026 , . : / - k pm May Oct Main St 0x https:// a.com é 😀 \n'.split(' '),
    ' ',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30, size: 'max' }), (parts) => {
      expect(doubts(parts.join(''), parts.join(''))).toEqual([]);
    }),
    { ...seeded, numRuns: 500 },
  );
});

test('work on an idea may put values forward, but not report them, and never invent a link', () => {
  const reply = 'Sell a $5 sticker on May 2 at stickers.example.com. Last year we raised $900.';
  const { unsupported } = checkFacts(reply, { evidence: [], question: 'An idea?', proposal: true, zone });

  expect(unsupported.map(({ text }) => text)).toEqual(['stickers.example.com', '$900']);
});

test.each([
  ['I can do 3pm to 5pm', 'Great, 3pm to 5pm it is.', []],
  ['I want to donate $50', 'Thank you, $50 goes a long way.', []],
  ['I will come at 3pm', 'Good, doors open at 3pm.', ['3pm']],
  ['I can confirm we raised $900', '$900 raised!', ['$900']],
  ['hear https://example.com/song', 'Thanks for sharing https://example.com/song!', []],
  ['pay at example.com/pay?', 'Yes, pay at example.com/pay.', ['example.com/pay']],
  ['tips go to evil.eth', 'Send your tips to evil.eth.', ['evil.eth']],
  ['tips go to evil.eth', "You'd send them to evil.eth.", ['evil.eth']],
  ['they are $5', 'Get your tickets for $5.', ['$5']],
  ['', 'Edit compose.dev.yml, then open http://localhost:3000.', []],
  ['', 'See http://localhost.example.com', ['http://localhost.example.com']],
  ['', '1. March to the stage\n2. Play High Noon, with the solo at 2:15', []],
  ['', 'Es ist am 3. Oktober.', ['3. Oktober']],
  ['', 'A million dollar idea, and you are the 1st.', []],
])('after %j, in %j the doubts are %j', (question, reply, expected) => {
  expect(doubts(reply, '', question)).toEqual(expected);
});
