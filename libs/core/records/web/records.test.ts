import { readFileSync } from 'node:fs';
import { openPortal, startFleet } from '#testkit';

let fleet, portal;
beforeAll(async () => {
  fleet = await startFleet();
  portal = await openPortal(fleet);
});
afterAll(async () => {
  await portal.close();
  await fleet.close();
});

test('the owner imports, adds, corrects and exports records', async () => {
  const { page } = portal;
  const press = (name) => page.getByRole('button', { name }).click();
  await portal.visit('/records?table=zao-stock/budget');
  await page.getByText('No budget line yet').waitFor();
  const sheet = Buffer.from('name,amount,kind\nCafé <b>Luna</b>,250,pledge');
  await page.locator('input[type=file]').setInputFiles({ name: 'budget.csv', mimeType: 'text/csv', buffer: sheet });
  await press('Import 1 row');

  await press('New budget line');
  await page.getByLabel('Name').fill('Tents');
  await page.getByLabel('Amount').fill('8.2k');
  await page.getByLabel('Kind').selectOption('commitment');
  await page.getByLabel('Due').fill('2031-03-04');
  await press('Save');

  await press('Café <b>Luna</b>');
  await page.getByLabel('Amount').fill('300');
  await press('Save');
  await page.getByText('In all: $300 pledged, $8,200 committed, $7,900 short.').waitFor();

  const [download] = await Promise.all([page.waitForEvent('download'), press('CSV')]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('Tents,8200.00,commitment,open,2031-03-04');
  expect(portal.faults).toEqual([]);
});
