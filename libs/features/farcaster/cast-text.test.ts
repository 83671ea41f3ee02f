import { asCast } from './cast-text.js';

test('a cast is the plain words of its post, with the first two links as embeds', () => {
  const text = '**Tonight**: [listen](https://a.test/1), then https://b.test/2.';
  expect(asCast({ text, markdown: true, footer: 'https://c.test/3', mention: { label: '@someone' } })).toEqual({
    text: 'Tonight: listen, then https://b.test/2.\n\nhttps://c.test/3',
    links: ['https://a.test/1', 'https://b.test/2'],
  });
});

test('the limit counts bytes, and nothing is cut to fit', () => {
  expect(asCast({ text: '🎤'.repeat(256) }).text).toHaveLength(512);
  expect(asCast({ text: '🎤'.repeat(257) })).toBeUndefined();
});
