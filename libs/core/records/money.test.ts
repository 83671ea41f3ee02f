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
  ['5 grand', '5000.00'],
  ['500 bucks', '500.00'],
  ['$500 USD.', '500.00'],
  ['19.9900', '19.99'],
])('%s is %s', (typed, amount) => {
  expect(readMoney(typed)).toBe(amount);
});

test.each([
  ['1.234', 'thousands, or a decimal?'],
  ['0.0051', 'fraction of a cent'],
  ['-5', 'negative'],
  ['($5.00)', 'negative'],
  ['€5', 'not an amount in dollars'],
  ['0.5 ETH', 'not an amount in dollars'],
  ['$500 CAD', 'not an amount in dollars'],
  ['2 x $400', 'Write one total'],
  ['1,23,4', 'not an amount'],
  ['$', 'not an amount'],
  ['9'.repeat(13), 'too large'],
])('%s is refused', (typed, words) => {
  expect(() => readMoney(typed)).toThrow(words);
});

test.each([
  ['500', 'EUR', '€500'],
  ['1.234,50 €', 'EUR', '€1,234.50'],
  ['2k euros', 'EUR', '€2,000'],
  ['20 quid', 'GBP', '£20'],
  ['$5', 'CAD', 'CA$5'],
  ['chf 5', 'CHF', 'CHF 5'],
])('%s in %s is %s', (typed, currency, shown) => {
  expect(showMoney(readMoney(typed, currency))).toBe(shown);
  expect(() => readMoney('US$5', currency)).toThrow(`not an amount in ${currency}`);
});

test('an amount in a former currency keeps it, unless the new amount names the other', () => {
  const replace = (typed) => readMoney(typed, 'EUR', '500.00');
  expect(['500.00', '$600', '€600'].map(replace)).toEqual(['500.00', '600.00', '600.00 EUR']);
  expect(() => replace('600')).toThrow('in USD or EUR?');
});

test('an amount reads back as itself, shown or stored', () => {
  fc.assert(
    fc.property(
      fc.bigInt({ min: 0n, max: 10n ** 14n - 1n }),
      fc.constantFrom(...Intl.supportedValuesOf('currency')),
      (cents, currency) => {
        const amount = fromCents(cents, currency);
        expect([readMoney(showMoney(amount), currency), readMoney(amount, currency)]).toEqual([amount, amount]);
      },
    ),
    { seed: 7 },
  );
});
