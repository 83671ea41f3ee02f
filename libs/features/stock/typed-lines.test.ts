import fc from 'fast-check';
import { showMoney } from '#records';
import { withAmount } from './typed-lines.js';

test.each([
  ['$500 from Harbor Bank', { name: 'Harbor Bank', amount: '$500' }],
  ['Harbor Bank, $500', { name: 'Harbor Bank', amount: '$500' }],
  ['Harbor Bank - 1.5k', { name: 'Harbor Bank', amount: '1.5k' }],
  ['Studio 54 for 8200 USD', { name: 'Studio 54', amount: '8200 USD' }],
  ['Tents $8,200 due Sep 1', { name: 'Tents', amount: '$8,200', due: 'Sep 1' }],
  ['Tents $5 million', { name: 'Tents', amount: '$5 million' }],
  ['Refund -$50', { name: 'Refund -$50' }],
  ['Stage $5-17K', { name: 'Stage $5-17K' }],
])('%s is %j', async (name, fields) => {
  expect(await withAmount({ name })).toEqual(fields);
});

test.each(['Tents 8200 Sep 1', 'Mill $1 500', 'Chairs $5 or $6'])('%s gets a question', async (name) => {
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
