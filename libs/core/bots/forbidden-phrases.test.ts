import fc from 'fast-check';
import { forbiddenPhraseIn } from './forbidden-phrases.js';

test.each([
  "## Forbidden phrases\n\n- synergy\n- don't miss out\n\n## Examples\n\n- hello",
  '## 3. Ten FORBIDDEN phrases\nNever, ever use these:\n1. Synergy\n2) Don’t miss out!\n## Examples\n1. hello',
  'Banned words\n---\n* `synergy` (say "hello")\n* **don\'t miss out** — pushy\n\nExamples\n---\n* hello',
  "**Never say**\n•synergy\n•'don't miss out'\n**Examples**\n• hello",
  'Forbidden phrases: "synergy", “don\'t miss out”\nExample replies:\n- hello',
  "# Phrases to avoid\nsynergy, don't miss out\n# Examples\nhello",
  "## Forbidden\n### Jargon\n- synergy\n### Pressure\n- don't miss out\n## Forbidden topics\n- hello",
  "FORBIDDEN PHRASES\nsynergy\ndon't miss out\n\nExamples:\nhello",
])('the list is read however it is written: %#', (persona) => {
  expect(forbiddenPhraseIn('Such *Synergy*.', persona)).toBe('synergy');
  expect(forbiddenPhraseIn('Don’t  miss out, all', persona)).toBe("don't miss out");
  expect(forbiddenPhraseIn('Hello, I never saw such synergyx examples.', persona)).toBeUndefined();
});

test('any listed words are found, whatever surrounds the list', () => {
  const phrase = fc.stringMatching(/^[a-z]{1,8}(?:[ .+$]?[a-z]{1,8}){0,3}$/);
  const noise = fc.string({ unit: fc.constantFrom(...'#*-:"\'([\\ \na'.split('')) });
  fc.assert(
    fc.property(phrase, noise, noise, (words, before, after) => {
      const persona = `${before}\n\n# Forbidden\n- ${words}\n${after}`;
      expect(forbiddenPhraseIn(`Well: ${words.toUpperCase()}!`, persona)).toBeDefined();
    }),
    { seed: 1, numRuns: 300 },
  );
});
