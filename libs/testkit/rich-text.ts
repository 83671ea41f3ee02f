import fc from 'fast-check';
import type { RichText } from '#channel';

export const styledParts = ({ text, entities }: RichText) =>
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

export const anyMarkdown = fc
  .array(fc.constantFrom(...pieces), { maxLength: 60, size: 'max' })
  .map((parts) => parts.join(''));

export const isValidRichText = ({ text, entities }: RichText) =>
  text.isWellFormed() &&
  entities.every(
    ({ offset, length }) =>
      offset >= 0 && length > 0 && offset + length <= text.length && text.slice(offset, offset + length).isWellFormed(),
  );
