import { findPersonalData } from './personal-data.js';

test.each([
  ['write to wren@example.org', 'an email address'],
  ['ｗｒｅｎ＠ｅｘａｍｐｌｅ．ｏｒｇ', 'an email address'],
  ['Wren is on (207) 555-0142', 'a phone number'],
  ['+44 20 7946 0958', 'a phone number'],
  ['whatsapp 07946095812', 'a phone number'],
  ['078-05-1120', 'a social security number'],
  ['4111 1111 1111 1111', 'a card number'],
  ['DOB: 3 May 1990', 'a date of birth'],
  ['Wren lives at 12 Franklin Street', 'a home address'],
])('%j holds %s', (text, kind) => {
  expect(findPersonalData(text)).toBe(kind);
});

test.each([
  'ask @wren on Farcaster',
  'the call is on 2027-01-04 18:00',
  'https://x.com/zao/status/4111111111111111',
  'we raised 1,200,300 dollars',
  'the festival is at 12 Franklin Street',
  '4111 1111 1111 1112',
])('%j holds none', (text) => {
  expect(findPersonalData(text)).toBeUndefined();
});
