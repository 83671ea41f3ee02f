import fc from 'fast-check';
import { parseAbsence } from './away.js';
import { readAnswer } from './decisions.skill.js';

const RUNS = { seed: 3, numRuns: 300 };
const words = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => /^\S([^]*\S)?$/.test(text));

test('a yes with anything after it approves nothing', () => {
  const reply = fc.tuple(fc.constantFrom('y', 'Yes', 'YES!'), fc.constantFrom(' ', ', ', '\n'), words);
  fc.assert(
    fc.property(reply, (parts) => void expect(readAnswer(parts.join(''))).toBeUndefined()),
    RUNS,
  );
});

test('an edit and a reason are taken exactly as written', () => {
  fc.assert(
    fc.property(fc.constantFrom(':', ': ', ' :\n', '：'), words, (colon, text) => {
      expect(readAnswer(`Edit${colon}${text}`)).toEqual({ text });
      expect(readAnswer(`reject${colon}${text}`)).toEqual({ decision: 'reject', reason: text });
    }),
    RUNS,
  );
});

test('the deputy is the last word of /away, and never its year', () => {
  const until = fc.constantFrom('friday', '3d', 'Jan 10 2028', '2027-02-01 18:00', 'tomorrow at 6pm');
  const deputy = fc.oneof(fc.stringMatching(/^@\w{1,32}$/), fc.integer({ min: 10_000 }).map(String));
  fc.assert(
    fc.property(until, deputy, (when, who) => {
      expect(parseAbsence(`${when} ${who}`, {})).toEqual({ until: when, deputy: who });
      expect(parseAbsence(when, { repliedTo: { from: { id: who } } })).toEqual({ until: when, deputy: who });
    }),
    RUNS,
  );
});
