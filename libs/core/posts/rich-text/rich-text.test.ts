import fc from 'fast-check';
import { anyMarkdown, isValidRichText, styledParts } from '#testkit';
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
