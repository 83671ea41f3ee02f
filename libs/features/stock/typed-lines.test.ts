import fc from 'fast-check';
import { readMoney, showMoney } from '#records';
import { withAmount } from './typed-lines.js';

test.each([
  ['$500 from Harbor Bank', { name: 'Harbor Bank', amount: '$500' }],
  ['Harbor Bank, $500', { name: 'Harbor Bank', amount: '$500' }],
  ['Harbor Bank - 1.5k', { name: 'Harbor Bank', amount: '1.5k' }],
  ['Studio 54 for 8200 USD', { name: 'Studio 54', amount: '8200 USD' }],
  ['Tents $8,200 due Sep 1', { name: 'Tents', amount: '$8,200', due: 'Sep 1' }],
  ['Tents $5 million', { name: 'Tents', amount: '$5 million' }],
  ['Harbor Bank 500 bucks', { name: 'Harbor Bank', amount: '500 bucks' }],
  ['Harbor Bank $500.', { name: 'Harbor Bank', amount: '$500' }],
  ['500 Harbor Bank', { name: 'Harbor Bank', amount: '500' }],
  ['Cafe Sol $500', { name: 'Cafe Sol', amount: '$500' }],
  ['Harbor Bank 0.5 ETH', { name: 'Harbor Bank', amount: '0.5 ETH' }],
  ['Tents $400 paid', { name: 'Tents', amount: '$400', status: 'paid' }],
  ['Tents $400 by Friday', { name: 'Tents', amount: '$400', due: 'Friday' }],
])('%s is %j', async (name, fields) => {
  expect(await withAmount({ name })).toEqual(fields);
});

test.each([
  'Tents 8200 Sep 1',
  'Mill $1 500',
  'Chairs $5 or $6',
  'Refund -$50',
  'Stage $5-17K',
  'Tents 2 x $400',
  '2 x Tents $400',
  '2 tents @ $400',
  'two tents at $400',
  '$2 Mil Bank',
  'Tents $400 a day',
  'Tents $400 + tax',
  'Tents 400 to $500',
  'Tents up to $400',
  'Bank 10% of $500',
  'Tents Sep 1',
  '20 chairs',
  'Bank 500 GOLD',
  '$500 GOLD from Bank',
])('%s gets a question', async (name) => {
  await expect(withAmount({ name })).rejects.toThrow('Which is the amount?');
});

test('an amount with its sign is found whatever numbers the name holds', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.nat(), async (cents, number) => {
      const amount = showMoney((cents / 100).toFixed(2));
      for (const name of [`Lot ${number} ${amount}`, `${amount} from Lot ${number}`])
        expect(await withAmount({ name })).toEqual({ name: `Lot ${number}`, amount });
    }),
    { seed: 7 },
  );
});

test('no digit or unit of an amount goes missing: it is stored whole, or refused', async () => {
  const scales = fc.constantFrom(['', 1], ['k', 1000], [' grand', 1000], [' million', 1e6]);
  const dollars = ['#', '$#', '# USD', '# bucks', 'US$ #'];
  const others = [
    '€#',
    '# EUR',
    '#eur',
    'GBP #',
    '# ETH',
    '$# CAD',
    '# GOLD',
    '#%',
    '2 x $#',
    '$# x 2',
    '$# each',
    '$#/day',
    '$# per head',
    '$#-900',
    '5 to $#',
    '~$#',
    '-$#',
  ];
  const lines = fc.constantFrom('Harbor Bank *', '* from Harbor Bank', 'Harbor Bank, *.', 'Harbor Bank * due Sep 1');
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 99_999 }),
      scales,
      fc.constantFrom(...dollars, ...others),
      lines,
      async (number, [scale, factor], form, line) => {
        const name = line.replace('*', () => form.replace('#', number + scale));
        const read = withAmount({ name }).then((fields) => [fields.name, readMoney(fields.amount)]);
        const expected = dollars.includes(form) ? ['Harbor Bank', `${number * factor}.00`] : 'invalid';
        expect(await read.catch(({ code }) => code)).toEqual(expected);
      },
    ),
    { seed: 7, numRuns: 500 },
  );
});
