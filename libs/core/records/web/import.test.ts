import { openPortal, recordsOf, startFleet } from '#testkit';

let fleet, portal;
beforeAll(async () => {
  fleet = await startFleet();
  portal = await openPortal(fleet);
});
afterAll(async () => {
  await portal.close();
  await fleet.close();
});

test('the owner previews a sheet, maps a column, answers its questions, imports it and undoes that', async () => {
  const { page } = portal;
  const budget = recordsOf(fleet, 'zao-stock/budget');
  const list = (name) => page.getByRole('region', { name });
  await budget.upload('Name,Amount,Kind\nTents,1200,Expense');
  await portal.visit('/records?table=zao-stock/budget');

  const buffer = Buffer.from('Posten,Cost,Due\nTents,1350,\n<b>Stage</b>,300,3/4/2031\nIce,lots,\nTotal,1650,');
  await page.locator('input[type=file]').setInputFiles({ name: 'plan.csv', mimeType: 'text/csv', buffer });
  await list('Problems').getByText('No column holds the name').waitFor();
  await page.getByLabel('Posten').selectOption('name');
  await page.getByLabel('No column holds the kind').selectOption('commitment');
  await page.getByLabel('day or the month first').selectOption('day first');

  await list('To add').getByText('$300 commitment · <b>Stage</b> · due Thu, Apr 3, 2031').waitFor();
  await list('To change').getByText('Tents: amount 1200.00 → 1350.00').waitFor();
  await list('Skipped').getByText('It is a total').waitFor();
  await list('Problems').getByText('"lots" is not an amount').waitFor();
  const button = page.getByRole('button', { name: 'Import 2 rows' });
  expect(await button.isDisabled()).toBe(true);
  await page.getByLabel('Skip the rows with problems').check();
  expect(await budget.rows()).toMatchObject([{ amount: '1200.00' }]);

  await button.click();
  await page.getByText('$1,650 committed').waitFor();
  await page.getByText('plan.csv, imported by the owner').waitFor();
  await page.getByRole('button', { name: 'Undo import' }).click();
  await page.getByRole('button', { name: 'Undo it' }).click();
  await page.getByText('$1,200 committed').waitFor();
  expect(portal.faults).toEqual([]);
});
