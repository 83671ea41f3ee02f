import { OWNER, recordsOf, startFleet } from '#testkit';

let fleet, team;
beforeAll(async () => {
  fleet = await startFleet({ env: { FLEET_CURRENCY: 'eur' } });
  team = await fleet.group({ team: true });
});
afterAll(() => fleet.close());

const ask = async (text) => (await team.ask(OWNER, text)).text;

test("new lines are in the fleet's currency, and a line from its dollar days stays in dollars", async () => {
  await ask('/pledge Mill 100');
  const data = { name: 'Mill', amount: '100.00', kind: 'pledge', status: 'open', due: null, notes: null };
  await fleet.db.recordRow.updateMany({ where: { collection: 'budget' }, data: { data } });

  expect(await ask('/pledge Harbor Bank 1.234,50 €')).toBe('Added budget line #2 €1,234.50 pledge · Harbor Bank');
  expect(await ask('/commit Tents 200')).toContain('€200 commitment');
  expect(await ask('/commit Tents $200')).toContain('not an amount in EUR');
  expect((await ask('/budget')).split('\n').slice(0, 2)).toEqual([
    'In EUR: €1,234.50 pledged, €200 committed, €1,034.50 left.',
    'In USD: $100 pledged, $0 committed, $100 left.',
  ]);

  expect(await ask('/budget set 1 status: paid')).toContain('$100 pledge');
  expect(await ask('/budget set 1 amount: 90')).toContain('in USD or EUR?');
  await ask('/budget set 1 amount: 90 EUR');
  expect(await ask('/budget')).toMatch(/^In all: €1,324\.50 pledged/);
});

test('an export from the dollar days is not read as euros', async () => {
  const budget = recordsOf(fleet, 'zao-stock/budget');
  const exported = (amount) => `id,name,amount,kind,version\n90,Ice,${amount},commitment,1`;
  expect((await budget.upload(exported('50.00'))).error.message).toContain('in USD or EUR?');
  await budget.upload(exported('50.00 USD'));
  expect((await budget.rows()).at(-1)).toMatchObject({ name: 'Ice', amount: '50.00 USD' });
  await budget.clear();
});
