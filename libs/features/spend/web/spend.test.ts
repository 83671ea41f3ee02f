import { openPortal, startFleet } from '#testkit';

let fleet, portal;
beforeAll(async () => {
  fleet = await startFleet();
  portal = await openPortal(fleet);
});
afterAll(() => Promise.all([portal?.close(), fleet.close()]));

test("the owner states the month's spend on the Spend page", async () => {
  const { page } = portal;
  await fleet.db.fleet.updateMany({ data: { spendUnknownUntil: new Date('9999-01-01') } });
  await portal.visit('/spend');
  const field = page.getByLabel('Dollars spent this month');
  await field.fill('$12.50');
  await page.getByRole('button', { name: 'Save' }).click();
  await field.waitFor({ state: 'detached' });

  expect((await fleet.api.get('/api/spend')).body).toMatchObject({ isUnknown: false, month: { spentUsd: 12.5 } });
  expect(portal.faults).toEqual([]);
});

test("the page opens on this month, and last month's spend does not rank a bot", async () => {
  const { page } = portal;
  const { today } = (await fleet.api.get('/api/spend')).body;
  const first = `${today.slice(0, 8)}01`;
  const eve = new Date(Date.parse(first) - 1).toISOString().slice(0, 10);
  const line = (day, bot, usd) => ({ day, bot, purpose: 'reply', model: 'a-model', calls: 1, cost: usd * 1e6 });
  await fleet.db.spend.deleteMany();
  await fleet.db.spend.createMany({
    data: [line(eve, 'wavewarz', 9), line(today, 'wavewarz', 1), line(first, 'zao-stock', 2)],
  });
  const ranking = async () => (await page.locator('tbody tr').allInnerTexts()).map((row) => row.trim().split(/\s+/));

  await portal.visit('/spend');
  await page.getByRole('heading', { name: '$3.00 this month' }).waitFor();
  expect(await ranking()).toEqual([
    ['zao-stock', '1', '$2.00'],
    ['wavewarz', '1', '$1.00'],
  ]);
  await page.getByRole('radio', { name: '90 days' }).check();
  await page.getByRole('heading', { name: '$12.00 in 90 days' }).waitFor();
  expect((await ranking())[0]).toEqual(['wavewarz', '2', '$10.00']);
});
