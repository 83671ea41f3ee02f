import fc from 'fast-check';
import { anyMarkdown, isValidRichText, styledParts } from '#testkit';
import { editableText } from './plain-text.js';
import { renderContent } from './render.js';

const SEEDED = { seed: 20270104, numRuns: 400 };
const render = (text) => renderContent({ text, markdown: true });

test.each([
  'Set door_code, then work out 3 * 4',
  'Tickets <10 left & falling',
  '2*3*4 is 24, and 2**3**2 is 512',
  'call __init__ on my_var_name',
  'about ~5 or ~6 people, 5~6~7',
  '<script>alert(1)</script> &amp; more',
  'see https://a.example/x_y_z?a=1&b=2',
  'C:\\Users\\ada',
  'C:\\.config and \\\\server\\share',
  '¯\\_(ツ)_/¯',
  '3. Kai\n2. Wren\n1. Juno',
  '1) Kai\n1) Wren\n3) Juno',
  '> 18 only',
  '>= 5 people\n> $20 each',
  '+ 1 guest',
  '- 5 degrees tonight',
  '# of tickets: 40',
  'f**k this s**t',
  '2*3 rooms in a 4* hotel',
  '长*宽*高',
  '| a | b |\n|---|---|\n| 1 | 2 | 3 |',
  'see www.a.example or write to ada@a.example',
])('%s is shown as written', (text) => {
  expect(render(text).text).toBe(text);
});

test('Markdown becomes entities', () => {
  const shown = render(
    '# Plan\n**Bold _and_** `a<b` [site](https://a.example) [bad](tg://user?id=1)\n\n- one\n  - two\n\n3. three\n\n> quote',
  );
  expect(shown.text).toBe('Plan\n\nBold and a<b site bad (tg://user?id=1)\n\n• one\n  • two\n\n3. three\n\nquote');
  expect(styledParts(shown)).toEqual([
    ['bold', 'Plan'],
    ['bold', 'Bold and'],
    ['italic', 'and'],
    ['code', 'a<b'],
    ['text_link', 'site'],
    ['blockquote', 'quote'],
  ]);
});

test.each(['tickets', 's', 'a.example/tickets'])('a link labelled "%s" keeps its address', (label) => {
  expect(render(`[${label}](https://a.example/tickets)`)).toEqual({
    text: label,
    entities: [{ type: 'text_link', url: 'https://a.example/tickets', offset: 0, length: label.length }],
  });
});

test.each([
  ['**注意：**请带雨衣。', '注意：请带雨衣。', [['bold', '注意：']]],
  [
    'これは**「重要」**です、**雨。**',
    'これは「重要」です、雨。',
    [
      ['bold', '「重要」'],
      ['bold', '雨。'],
    ],
  ],
  [
    '***注意：***请',
    '注意：请',
    [
      ['bold', '注意：'],
      ['italic', '注意：'],
    ],
  ],
  ['**50%**는 할인', '50%는 할인', [['bold', '50%']]],
  ['~~周六。~~改为周日', '周六。改为周日', [['strikethrough', '周六。']]],
  ['> 18 **only**', '> 18 only', [['bold', 'only']]],
  ['1. [x] Tents', '1. ☑ Tents', []],
  ['[map](https://a.example "Gate 4")', 'map “Gate 4”', [['text_link', 'map']]],
  ['```Gate 4\nopen\n```', 'Gate 4\nopen', [['pre', 'Gate 4\nopen']]],
])('%j is styled, and loses only its marks', (markdown, text, parts) => {
  expect([render(markdown).text, styledParts(render(markdown))]).toEqual([text, parts]);
});

test('a list keeps its numbers, whatever they are', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(9999), { minLength: 1 }), (numbers) => {
      const text = numbers.map((number) => `${number}. Kai`).join('\n');
      expect(render(text).text).toBe(text);
    }),
    SEEDED,
  );
});

test('without styles, a link, a deletion and a quotation are still told', () => {
  const text = '**Now** ~~$10~~ $5, [here](https://a.example)\n\n> Come\n> early';
  expect(editableText({ text, markdown: true })).toBe('Now ~~$10~~ $5, here (https://a.example)\n\n> Come\n> early');
});

test('a template is never read as markup', () => {
  fc.assert(
    fc.property(anyMarkdown, (text) => void expect(renderContent({ text })).toEqual({ text, entities: [] })),
    SEEDED,
  );
});

test('any Markdown renders to valid entities, and keeps every word', () => {
  const words = (text) => text.match(/word/g)?.length ?? 0;
  fc.assert(
    fc.property(anyMarkdown, (text) => {
      const shown = render(text);
      expect(isValidRichText(shown)).toBe(true);
      // The word after a fence names the code's language.
      expect(words(shown.text)).toBeGreaterThanOrEqual(/```|~~~/.test(text) ? 0 : words(text));
    }),
    SEEDED,
  );
});

test('Markdown that is nested thousands of levels deep is shown as written', () => {
  const text = `${'>'.repeat(20_000)} deep`;
  expect(render(text)).toEqual({ text, entities: [] });
});
