import fc from 'fast-check';
import { fromAnthropic } from '#providers/anthropic';
import { searched, text } from '#testkit';
import { withinWords } from './digests.js';
import { headingOf, pathOf, readPath } from './documents.js';
import { assemble as assembleBlocks } from './report.js';

const assemble = (blocks, subject) => assembleBlocks(blocks.map(fromAnthropic), subject);
const PAGES = { 'https://a.example/Zora_(protocol)': 'Zora [docs]', 'https://b.example/': 'B' };

test("a report's sources are the retrieved pages, and no other address survives", () => {
  const cited = {
    ...text('Royalties are 5%.'),
    citations: [{ type: 'web_search_result_location', url: 'https://b.example/' }],
  };
  const rest = ` See [docs](https://a.example/Zora_(protocol)), [this](https://made-up.example) or https://made-up.example/x.

## Sources
- Made Up Quarterly

## Open questions
None.`;
  expect(assemble(searched(PAGES, 'Now I can write.\n\n# Zora\n\n', cited, rest), 'zora')).toEqual({
    title: 'Zora',
    sources: 2,
    report: `# Zora

Royalties are 5%. [2] See [docs](https://a.example/Zora_(protocol)), this or (link removed).

## Open questions
None.

## Sources

1. Zora \\[docs\\] <https://a.example/Zora_(protocol)>
2. B <https://b.example/>
`,
  });
});

test("a source's number comes from a citation alone", () => {
  const { report } = assemble(searched(PAGES, '# Zora\nAs before [1], and [2][7] in fees[0].'), 'zora');
  expect(report).toContain('As before, and in fees[0].');
});

test('words before a search, or headings alone, are no report; nor is one whose every search failed', () => {
  const failed = {
    type: 'web_search_tool_result',
    content: { type: 'web_search_tool_result_error', error_code: 'unavailable' },
  };
  expect(() => assemble(searched(PAGES), 'zora')).toThrow('empty');
  expect(() => assemble(searched(PAGES, '# Zora\n## Summary'), 'zora')).toThrow('empty');
  expect(() => assemble([failed, text('# Zora\nFrom memory.')], 'zora')).toThrow('search failed (unavailable)');
});

test.each([
  ['research/012-zora-royalties.md', { number: 12, title: 'zora royalties', isText: true }],
  ['research/agents/467-bot-fleet/README.md', { number: 467, title: 'bot fleet', isText: true }],
  ['research/467-bot-fleet/900-notes.md', { number: 467, isText: false }],
  ['research/2026/7.md', { number: 7, isText: true }],
])('%s is %j', (path, expected) => {
  expect(readPath(path)).toMatchObject(expected);
});

test('a date is no number, and other folders hold no documents', () => {
  expect(['research/2026-04-21-notes.md', 'docs/12-other.md'].map(readPath)).toEqual([undefined, undefined]);
});

test('any title gives a path in the research folder that reads back as its number', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1999 }), fc.string({ unit: 'binary' }), (number, title) => {
      expect(pathOf(number, title)).toMatch(/^research\/\d+-[a-z\d-]+\.md$/);
      expect(readPath(pathOf(number, title))).toMatchObject({ number, isText: true });
    }),
    { seed: 1 },
  );
});

test("a heading loses the document's number and nothing else", () => {
  expect(['# 467 — Bot fleet', 'Intro\n# 10 ways to tour'].map(headingOf)).toEqual(['Bot fleet', '10 ways to tour']);
});

test('a long digest ends with a whole sentence', () => {
  expect(withinWords('One two. Three 4.5 five six.', 5)).toBe('One two.');
});
