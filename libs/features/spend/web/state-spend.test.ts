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
