import { likenessOf } from './likeness.js';

const of = (text, circumstances = {}) => likenessOf(text, { askerId: '1', day: '2027-01-04', ...circumstances });

test.each([
  ['when is load-in?', 'When’s load in', 'what time is the load-in??', 'Hi all, does anyone know when load-in is?'],
  ['when is load-in', 'what time does load-in start, please?', 'load-in is when?'],
  ['where can I park?', 'where do we park', 'Where is parking?', 'where is it ok to park'],
  ['how much are tickets?', 'how much does a ticket cost?', "what's the price of a ticket"],
  ['¿Cuándo es el concierto?', 'cuando es el concierto'],
  ['搬入は何時ですか？', '搬入は何時ですか'],
])('"%s" is grouped with its rewordings, whoever asks', (first, ...rest) => {
  expect(of(first)).not.toBeNull();
  for (const text of rest) expect([text, of(text, { askerId: '2', day: '2027-01-05' })]).toEqual([text, of(first)]);
});

test.each([
  ['when is load-in', 'when is load-out', 'where is load-in', 'when was load-in', 'when does load-in end'],
  ['is the bar open on day 1', 'is the bar open on day 2', 'is the bar not open on day 1', 'is the bar open'],
  ['when does stage A open', 'when does stage B open', 'when does the stage open'],
  ['is there a bus from Bangor to Ellsworth', 'is there a bus from Ellsworth to Bangor'],
  ['can I park before 9', 'can I park after 9', 'must I park before 9'],
  ['is entry $10', 'is entry €10', 'is entry $1.0'],
  ['搬入は何時ですか', '搬出は何時ですか'],
])('"%s" is kept apart from what differs from it', (...texts) => {
  expect(new Set(texts.map((text) => of(text))).size).toBe(texts.length);
});

test('a question about the asker or the day is grouped only with that asker or day', () => {
  for (const text of ['is my application approved?', 'am I on the guest list', '¿dónde está mi entrada?'])
    expect([of(text) === of(text), of(text) === of(text, { askerId: '2' })]).toEqual([true, false]);
  expect(of('is the hall open tomorrow')).not.toBe(of('is the hall open tomorrow', { day: '2027-01-05' }));
});

test.each(['how much is it?', 'when does that start', 'is it open on Sunday?', 'why?', 'and on Sunday?', ''])(
  '"%s" stands alone',
  (text) => {
    expect(of(text)).toBeNull();
  },
);
