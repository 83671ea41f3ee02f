import fc from 'fast-check';
import { renderContent } from '#posts';
import { anyMarkdown, isValidRichText, styledParts } from '#testkit';
import { splitRichText } from './split.js';

const SEEDED = { seed: 20270104, numRuns: 400 };
const render = (text) => renderContent({ text, markdown: true });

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
    fc.property(anyMarkdown, fc.integer({ min: 4, max: 60 }), (text, limit) => {
      const whole = render(text);
      const parts = splitRichText(whole, limit);
      expect(parts.every((part) => part.text.length <= limit && part.text.trim() && isValidRichText(part))).toBe(true);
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
