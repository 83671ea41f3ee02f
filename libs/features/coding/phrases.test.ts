import fc from 'fast-check';
import { after, asksForChange, asksForMore, numberIn, onlyPoints, unquote } from './phrases.js';

const SEEDED = { seed: 4, numRuns: 300 };

test.each([
  "fix the Sentry DSN missing bug from tonight's morning brief",
  'Please add a dark mode',
  'hey, can you rename the login route?',
  'The footer overlaps on phones. Could you fix it?',
  'I’d like you to bump react to 19',
  'thanks! now remove the old banner',
  'we need to update the README',
  'can you please look into the login bug and fix it',
  'pls fix: the header overlaps',
])('"%s" asks for a change', (text) => expect(asksForChange(text)).toBe(true));

test.each([
  'thanks!',
  'Fix looks good, thank you',
  'how do I add a page?',
  'did you fix the header?',
  'can you explain how to update the schema?',
  'update: it is live',
  "don't change anything yet",
  'can you make sense of this error?',
  'update me when it is done',
  'any update on the header?',
  'should we remove the banner?',
  'make sure to get some rest',
  'update please',
  'set up looks fine',
  'great work, fix confirmed',
])('"%s" does not', (text) => expect(asksForChange(text)).toBe(false));

test('under a card, a complaint asks for more, and praise does not', () => {
  const asks = ['you forgot the tests', 'nice, but it should be blue'];
  expect([...asks, 'great, that should do it', 'why is it missing?'].filter(asksForMore)).toEqual(asks);
});

test('a task that only points at another message is told from one that stands alone', () => {
  const pointing = ['fix this', 'can you fix that bug, please?'];
  expect([...pointing, 'fix this typo in the README'].filter(onlyPoints)).toEqual(pointing);
});

test('quotes inside a task are kept', () => {
  expect(unquote('"Login" should read "Sign in"')).toBe('"Login" should read "Sign in"');
  expect(unquote('"rename "Login" to "Sign in""')).toBe('rename "Login" to "Sign in"');
  expect(unquote("'don't log it'")).toBe("don't log it");
});

test('any task comes back from any quotes', () => {
  const pairs = fc.constantFrom('""', "''", '“”', '‘’', '«»', '„“', '``', '””', ['', '']);
  fc.assert(
    fc.property(fc.stringMatching(/^\w[\w .,!?()\n/-]*\w$/), pairs, (task, [open, close]) => {
      expect(unquote(after('spawn', `Spawn ${open}${task}${close}`))).toBe(task);
    }),
    SEEDED,
  );
});

test('no text loses more than its outer quotes, or breaks a rule', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('🙂', ...'"\'“»`^]\\ a.,\n'.split('')) }), (text) => {
      expect([text, text.slice(1, -1).trim()]).toContain(unquote(text));
      expect(asksForMore(text)).toBe(false);
    }),
    SEEDED,
  );
});

test('a number reads as people write it', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 999_999_999 }), fc.constantFrom('', '#', 'PR #', 'pr '), (number, prefix) => {
      expect(numberIn(`${prefix}${number}`)).toBe(number);
      expect(numberIn(`${prefix}${number} but wait`)).toBeUndefined();
    }),
    SEEDED,
  );
});
