import fc from 'fast-check';
import { fromCents, readMoney, showMoney } from '#records';

test.each([
  ['$8,200', '8200.00'],
  ['8.2K', '8200.00'],
  ['$1.25m', '1250000.00'],
  ['.5', '0.50'],
  ['49,5', '49.50'],
  ['1.234,56', '1234.56'],
  ['1\u00a0234,56 $', '1234.56'],
  ['USD 1,234,567.80', '1234567.80'],
  ['19.9900', '19.99'],
])('%s is %s', (typed, amount) => {
  expect(readMoney(typed)).toBe(amount);
});

test.each([
  ['1.234', 'thousands, or dollars and cents?'],
  ['0.0051', 'fraction of a cent'],
  ['-5', 'negative'],
  ['($5.00)', 'negative'],
  ['€5', 'not an amount in dollars'],
  ['1,23,4', 'not an amount'],
  ['$', 'not an amount'],
  ['9'.repeat(13), 'too large'],
])('%s is refused', (typed, words) => {
  expect(() => readMoney(typed)).toThrow(words);
});

test('an amount reads back as itself, shown or stored', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: 0n, max: 10n ** 14n - 1n }).map(fromCents), (amount) => {
      expect([readMoney(showMoney(amount)), readMoney(amount)]).toEqual([amount, amount]);
    }),
    { seed: 7 },
  );
});
