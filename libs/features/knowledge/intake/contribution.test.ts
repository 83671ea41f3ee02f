import fc from 'fast-check';
import { Refusal } from '#errors';
import { textOf } from '../entry.js';
import { wordsOf } from '#text';
import { Contribution, fingerprintOf, typedContribution, wordingOf } from './contribution.js';

const SEEDED = { seed: 781, numRuns: 500 };
const KILN = { type: 'project', title: 'Velvet Kiln', projectStatus: 'in beta', body: '' };
const LINK = 'https://example.org/a_(b)?c=1';

const read = (typed) => wordingOf(Contribution.parse(typedContribution(typed)));

test.each([
  'project: Velvet Kiln, status: in beta',
  'PROJECT:Velvet Kiln STATUS:in beta',
  'Project  : Velvet Kiln;  Status : in beta',
  'project: Velvet Kiln\r\nstatus: in beta\r\n',
  'project\nVelvet Kiln\n\nstatus: in beta',
  'project：Velvet Kiln，status：in beta。',
  'ｐｒｏｊｅｃｔ：　Velvet Kiln、ｓｔａｔｕｓ：in beta',
  'project:\u00a0Velvet Kiln,\u00a0status:\u00a0in beta',
  'project = Velvet Kiln | status = in beta',
  'status: in beta, project: Velvet Kiln',
  'project Velvet Kiln, status: in beta',
])('%j is a project and its status', (typed) => {
  expect(read(typed)).toMatchObject(KILN);
});

test.each([
  ['fact: Doors open at 7:30', { type: 'fact', body: 'Doors open at 7:30' }],
  ['FACT：フラクタルは月曜日です', { type: 'fact', body: 'フラクタルは月曜日です' }],
  [`fact: see ${LINK}`, { type: 'fact', url: LINK }],
  ['Facts matter, says Ada', { type: 'fact', body: 'Facts matter, says Ada' }],
  ['Project planning is on Mondays', { type: 'fact', body: 'Project planning is on Mondays' }],
  [LINK, { type: 'doc', url: LINK }],
  ['The guide (https://example.org/guide).', { type: 'doc', url: 'https://example.org/guide' }],
  ['doc: how we vote', { type: 'doc', body: 'how we vote', url: null }],
  ['project: Kiln, a drum machine', { title: 'Kiln', body: 'a drum machine', projectStatus: null }],
  ['project: Salt, Fat, Acid, status: live', { title: 'Salt, Fat, Acid', projectStatus: 'live' }],
  [`project: Kiln, status: live\nFor kids.\nlink: ${LINK}`, { body: `For kids.\n${LINK}`, url: LINK }],
])('%j is read as typed', (typed, wording) => {
  expect(read(typed)).toMatchObject(wording);
});

test.each([
  { type: 'project', title: 'Zine', body: 'A zine maker. Current status: we need testers' },
  { type: 'project', title: 'Zine', projectStatus: 'live', body: 'About: zines, name: pending, link: soon;' },
  { type: 'fact', body: 'Fact: or fiction, the quiz, is on Friday' },
  { body: 'project: X, status: Y' },
])('the fields of %j are never read for labels', (fields) => {
  expect(wordingOf(Contribution.parse(fields))).toMatchObject({ title: null, projectStatus: null, ...fields });
});

test.each([
  ['fact:', /nothing to contribute/],
  ['project: , status: live', /name one/],
  [`project: ${'x'.repeat(121)}`, /120 characters/],
])('%j is refused with its cause', (typed, cause) => {
  expect(() => read(typed)).toThrow(cause);
});

test('no word is lost, whatever labels and signs surround it', () => {
  const signs = [
    'project',
    'Status',
    'fact',
    'doc',
    'name',
    'link',
    'about',
    ':',
    '：',
    '=',
    ',',
    '，',
    '\n',
    ' - ',
    ' ',
  ];
  const part = fc.oneof(
    fc.constantFrom(...signs),
    fc.nat(999).map((n) => ` w${n}x `),
  );
  const keepsEveryWord = (parts) => {
    const typed = parts.join('');
    const words = (text) => new Set(text.match(/w\d+x/g));
    let kept;
    try {
      kept = words(textOf(read(typed)));
    } catch (error) {
      return error instanceof Refusal;
    }
    return [...words(typed)].every((word) => kept.has(word));
  };
  expect(fc.check(fc.property(fc.array(part, { maxLength: 14 }), keepsEveryWord), SEEDED).counterexample).toBeNull();
});

test('a repeat is the same words, not the same typing', () => {
  const print = (typed) => fingerprintOf(read(typed));
  expect(print('FACT:  Doors open\nat 7.')).toBe(print('doors open at ７'));
  expect(print('The fee is 1.5')).not.toBe(print('The fee is 15'));
  expect(print('https://youtu.be/aB')).not.toBe(print('https://youtu.be/Ab'));
});

test('every word of a query is a word of the same text as an entry, and safe in a tsquery', () => {
  const property = fc.property(fc.string({ unit: 'grapheme', maxLength: 40 }), (text) => {
    const indexed = wordsOf(text, 'entry');
    expect(indexed).toEqual(expect.arrayContaining(wordsOf(text, 'query')));
    expect(indexed.filter((word) => !/^[^\s'\\]+$/.test(word))).toEqual([]);
  });
  fc.assert(property, SEEDED);
});
