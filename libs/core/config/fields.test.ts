import { field } from '#config';

test.each([
  ['1,200', undefined],
  ['$1,200.50', 1200.5],
  ['1,20', undefined],
  ['0,500', undefined],
])('the dollars %s are %s', (typed, dollars) => {
  expect(field.dollars.safeParse(typed).data).toBe(dollars);
});

test.each(['2027-10-25', '25 Oct 2027', 'October 25th, 2027', '2027/10/25', '25.10.2027', '10/25/2027'])(
  '%s is a day',
  (typed) => {
    expect(field.day.parse(typed)).toBe('2027-10-25');
  },
);

test.each(['3/4/2027', '25 Oct', '31 Feb 2027'])('%s is refused as a day', (typed) => {
  expect(field.day.safeParse(typed).error.message).toContain('must be a date such as');
});

test('a choice is read in any letter case', () => {
  expect(field.choice(['info'], 'must be info').parse('INFO')).toBe('info');
});
