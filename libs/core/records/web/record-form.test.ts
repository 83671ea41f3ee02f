import { openPortal, OWNER, startFleet, until } from '#testkit';

const BUDGET = 'zao-stock/budget';

let fleet, portal, page;
beforeAll(async () => {
  fleet = await startFleet({ bots: { wavewarz: {} } });
  portal = await openPortal(fleet);
  ({ page } = portal);
  await page.setViewportSize({ width: 320, height: 640 });
});
afterAll(() => Promise.all([portal?.close(), fleet.close()]));
afterEach(() => portal.throwOnFault());

const button = (name) => page.getByRole('button', { name });
const field = (label) => page.getByRole('dialog').getByLabel(label, { exact: true });
const find = async (table, q) => (await fleet.api.get(`/api/records/${table}`).query({ q })).body.items;
const closed = () => page.getByRole('dialog').waitFor({ state: 'detached' });
const save = () => button('Save').click().then(closed);

async function begin(table) {
  await portal.visit(`/records?table=${table}`);
  await button(/^New /).click();
}

async function typePledge(name, amount = '250') {
  await begin(BUDGET);
  await field('Name').fill(name);
  await field('Amount').fill(amount);
  await field('Kind').selectOption('pledge');
}

async function saveAndLoseTheAnswer() {
  const lose = (route) => route.fetch().then(() => route.abort());
  await page.route(`**/api/records/${BUDGET}`, lose, { times: 1 });
  await button('Save').click();
  await page.getByRole('status').getByText('The fleet does not answer').waitFor();
}

async function openPledge(name) {
  const fields = { name, amount: '100', kind: 'pledge' };
  const { id } = (await fleet.api.post(`/api/records/${BUDGET}`).send({ fields }).expect(200)).body;
  await portal.visit(`/records?table=${BUDGET}`);
  await button(name).click();
  return `/api/records/${BUDGET}/${id}`;
}

test('Save, pressed twice, makes one pledge', async () => {
  await typePledge('Twice');
  await button('Save').evaluate((element) => [element.click(), element.click()]);
  await closed();
  expect(await find(BUDGET, 'Twice')).toHaveLength(1);
});

test('Save after a lost answer makes one pledge, and the same pledge can then be made again', async () => {
  await typePledge('Harbor');
  await saveAndLoseTheAnswer();
  await save();
  expect(await find(BUDGET, 'Harbor')).toHaveLength(1);

  await typePledge('Harbor');
  await save();
  expect(await find(BUDGET, 'Harbor')).toHaveLength(2);
});

test('a change after a lost answer is held back, with the reason', async () => {
  await typePledge('Quay');
  await saveAndLoseTheAnswer();
  await field('Amount').fill('300');
  await button('Save').click();
  await page.getByText('Your earlier attempt did arrive').waitFor();
  expect(await find(BUDGET, 'Quay')).toHaveLength(1);
});

test('an error names the field by its label', async () => {
  await typePledge('Vague', 'plenty');
  await button('Save').click();
  expect(await page.getByRole('status').getByText('plenty').innerText()).toMatch(/^Amount\b/);
});

test("a conflict keeps what was typed, and the other person's change", async () => {
  const path = await openPledge('Kiln');
  await field('Amount').fill('400');
  await fleet.api.patch(path).send({ fields: { name: 'Kiln Studio' } });
  await button('Save').click();
  await page.getByRole('note').getByText('Kiln Studio').waitFor();
  await button('Apply my changes').click().then(closed);
  expect(await find(BUDGET, 'Kiln')).toMatchObject([{ fields: { name: 'Kiln Studio', amount: '400.00' } }]);
});

test('a record that was removed meanwhile can be added again', async () => {
  const path = await openPledge('Ferry');
  await field('Amount').fill('500');
  await fleet.api.delete(path).expect(200);
  await button('Save').click();
  await button('Add it as a new').click().then(closed);
  expect(await find(BUDGET, 'Ferry')).toMatchObject([{ fields: { amount: '500.00' } }]);
});

test("an activation's Magnet and dates are picked, in the fleet's time zone", async () => {
  const [{ fields: magnet }] = await find('magnetiq/magnets');
  await begin('magnetiq/activations');
  await field('Magnet').selectOption(magnet.name);
  await field('Name').fill('Night owls');
  await field('Link').fill('https://example.org/owls');
  await field('Starts').fill('2031-11-01');
  await field('Event').fill('2031-11-02T01:30');
  await field('That hour comes twice').selectOption({ label: 'After the clocks go back' });
  expect(await field('Starts').getAttribute('type')).toBe('date');
  expect(await page.getByRole('dialog').innerText()).toContain('Time zone: America/New_York');
  await save();

  expect(await find('magnetiq/activations', 'owls')).toMatchObject([
    { fields: { magnet: magnet.name, starts: '2031-11-01', event: '2031-11-02T06:30:00.000Z' } },
  ]);
  await button('Night owls').click();
  expect(await field('Event').inputValue()).toBe('2031-11-02T01:30');
});

test('a new task joins the running sprint, unless the owner chooses none', async () => {
  await fleet.dm('wavewarz').ask(OWNER, '/sprint new Launch');
  const [sprint] = await find('wavewarz/sprints', 'Launch');
  for (const title of ['Posters', 'Someday']) {
    await begin('wavewarz/tasks');
    await field('Title').fill(title);
    await until(async () => (await field('Sprint').inputValue()) === String(sprint.id), 'the sprint to be chosen');
    if (title === 'Someday') await field('Sprint').selectOption({ label: 'None' });
    await save();
  }
  expect(await find('wavewarz/tasks', 'Posters')).toMatchObject([{ fields: { sprint: sprint.id } }]);
  expect(await find('wavewarz/tasks', 'Someday')).toMatchObject([{ fields: { sprint: null } }]);
});
