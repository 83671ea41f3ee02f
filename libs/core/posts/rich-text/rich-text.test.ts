import fc from 'fast-check';
import { renderContent } from './render.js';
import { splitRichText } from './split.js';

const SEEDED = { seed: 20270104, numRuns: 400 };
const render = (text) => renderContent({ text, markdown: true });
const styledParts = ({ text, entities }) =>
  entities.map(({ type, offset, length }) => [type, text.slice(offset, offset + length)]);

const pieces = [
  '**',
  '*',
  '_',
  '`',
  '```\n',
  '\n',
  '\n\n',
  '- ',
  '1. ',
  '> ',
  '# ',
  '[',
  '](https://a.example)',
  '|',
  '<b>',
  '&amp;',
  '~~',
  '\\',
  ' ',
  'word',
  '👩‍👩‍👧',
  '𝄞',
  'é',
];
const markdown = fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: 'max' }).map((parts) => parts.join(''));

const isValid = ({ text, entities }) =>
  text.isWellFormed() &&
  entities.every(
    ({ offset, length }) =>
      offset >= 0 && length > 0 && offset + length <= text.length && text.slice(offset, offset + length).isWellFormed(),
  );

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
    fc.property(markdown, (text) => void expect(renderContent({ text })).toEqual({ text, entities: [] })),
    SEEDED,
  );
});

test('any Markdown renders to valid entities, and keeps every word', () => {
  const words = (text) => text.match(/word/g)?.length ?? 0;
  fc.assert(
    fc.property(markdown, (text) => {
      const shown = render(text);
      expect(isValid(shown)).toBe(true);
      // The word after a fence names the code's language.
      expect(words(shown.text)).toBeGreaterThanOrEqual(/```|~~~/.test(text) ? 0 : words(text));
    }),
    SEEDED,
  );
});

test('every part fits and is valid alone, and together they lose only white space', () => {
  const ink = (text) => text.replace(/\s/g, '');
  const boldInk = (parts) =>
    ink(
      parts
        .flatMap(styledParts)
        .filter(([type]) => type === 'bold')
        .map(([, text]) => text)
        .join(''),
    );
  fc.assert(
    fc.property(markdown, fc.integer({ min: 4, max: 60 }), (text, limit) => {
      const whole = render(text);
      const parts = splitRichText(whole, limit);
      expect(parts.every((part) => part.text.length <= limit && part.text.trim() && isValid(part))).toBe(true);
      expect(ink(parts.map((part) => part.text).join(''))).toBe(ink(whole.text));
      expect(boldInk(parts)).toBe(boldInk([whole]));
    }),
    SEEDED,
  );
});

test('no part has more styles than Telegram shows, and each line stays whole', () => {
  const lines = Array.from({ length: 70 }, (_, n) => `- **${n}** _at_ [here](https://a.example/${n})`);
  const parts = splitRichText(render(lines.join('\n')));
  expect(parts.map(({ entities }) => entities.length)).toEqual([99, 99, 12]);
  expect(parts.map(({ text }) => text.split('\n')[0])).toEqual(['• 0 at here', '• 33 at here', '• 66 at here']);
});

test('Markdown that is nested thousands of levels deep is shown as written', () => {
  const text = `${'>'.repeat(20_000)} deep`;
  expect(render(text)).toEqual({ text, entities: [] });
});
