import { consolidate, openPortal, person, promptIn, startFleet, tablesHolding, teach } from '#testkit';

let fleet, portal;
beforeAll(async () => {
  fleet = await startFleet();
  portal = await openPortal(fleet);
});
afterAll(async () => {
  await portal.close();
  await fleet.close();
});

test("the owner finds a member's lesson, reads its source, edits it and shares it", async () => {
  const { page, faults } = portal;
  const press = (name) => page.getByRole('button', { name, exact: true }).last().click();
  const group = await fleet.group();
  fleet.model.on('structured', '', { verdict: { confidence: 1 } });
  for (const lesson of ['Cyclists need <b>racks</b>', 'Dogs are welcome'])
    await teach(fleet, group, person('Wren'), lesson);
  await consolidate(fleet);

  await portal.visit('/insights');
  await page.getByText('Dogs are welcome').waitFor();
  await page.getByPlaceholder('Search words').fill('cyclists');
  await page.getByText('Dogs are welcome').waitFor({ state: 'detached' });
  await press('Sources');
  await page.getByRole('link', { name: 'Wren' }).waitFor();
  await page.keyboard.press('Escape');
  await press('Edit');
  await page.getByRole('dialog').getByRole('textbox').fill('Cyclists need <b>two</b> racks');
  await press('Save');
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  await press('Share');
  await page.getByRole('dialog').getByRole('button', { name: 'Share' }).click();
  await page.getByText('For the whole fleet').waitFor();

  expect((await promptIn(fleet, await fleet.group(), 'zao-stock')).match(/Cyclists.*|Dogs.*/g)).toEqual([
    'Cyclists need <b>two</b> racks',
  ]);
  expect(faults).toEqual([]);
});

test('a deleted insight leaves the prompts, and the next run does not bring it back', async () => {
  const { page } = portal;
  const group = await fleet.group();
  fleet.model.on('structured', '', { verdict: { confidence: 1 } });
  await teach(fleet, group, person('Kai'), 'Kites fly at dusk');
  await consolidate(fleet);
  expect(await promptIn(fleet, group, 'zao-stock')).toContain('Kites');

  await portal.visit('/insights');
  const card = page.getByRole('article').filter({ hasText: 'Kites' });
  await card.getByRole('button', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Yes, delete' }).click();
  await card.waitFor({ state: 'detached' });
  await consolidate(fleet);

  expect(await promptIn(fleet, group, 'zao-stock')).not.toContain('Kites');
  expect((await tablesHolding(fleet, 'Kites fly')).filter((table) => /Insight|Candidate/.test(table))).toEqual([]);
});
