import { decodeText } from '#text';

const WORDS = ['Zoë', 'Café', 'Chloé Marsh', 'Núñez', 'Ørsted', 'Conceição', '£5', '20°', 'À la'];
const SAVED_AS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a byte-order mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Windows-1252': (text) => Buffer.from(text, 'latin1'),
};

test.each(Object.entries(SAVED_AS))('%s is read, however short the file or late its one accent', (_, save) => {
  const texts = ['', ...WORDS, ...WORDS.map((word) => `Name\r\n${word}\r\n`), `${'Harbor,5\n'.repeat(30_000)}Zoë,4`];

  expect(texts.filter((text) => decodeText(save(text)) !== text)).toEqual([]);
});

test("Windows-1252's own punctuation is read", () => {
  expect(decodeText(Buffer.from('it\x92s \x805 \x96 \x93ok\x94', 'latin1'))).toBe('it’s €5 – “ok”');
});

test('a declared charset wins', () => {
  const declaration = '<?xml version="1.0" encoding="windows-1251"?>';

  expect(decodeText(Buffer.from('\xc4\xe0', 'latin1'), 'text/calendar; charset=windows-1251')).toBe('Да');
  expect(decodeText(Buffer.from(`${declaration}\xc4\xe0`, 'latin1'))).toBe(`${declaration}Да`);
});
