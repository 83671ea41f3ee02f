import { openPortal, OWNER, startFleet } from '#testkit';

let fleet, portal, page;
beforeAll(async () => {
  const bots = { 'zao-stock': { env: { DAILY_BUDGET_USD: '0.001' } }, wavewarz: {} };
  fleet = await startFleet({ bots, env: { MONTHLY_BUDGET_USD: '50' } });
  portal = await openPortal(fleet);
  ({ page } = portal);
});
afterAll(() => Promise.all([portal?.close(), fleet.close()]));
afterEach(() => portal.throwOnFault());

const badgeOf = (bot) => page.getByRole('article').filter({ hasText: bot }).locator('.badge');

test('a bot whose next call does not fit under its cap is not "Active"', async () => {
  const group = await fleet.group({ bots: ['zao-stock'] });
  expect((await group.ask(OWNER, '@zao-stock hello')).text).toContain('budget for today is used up');

  await portal.visit('');
  expect(await badgeOf('zao-stock').innerText()).toBe('At its daily cap');
  expect(await badgeOf('wavewarz').innerText()).toBe('Active');
});

test("no bot is active while the month's budget is used up", async () => {
  await fleet.api.put('/api/spend').send({ usd: '50' }).expect(200);
  await portal.visit('');
  expect(await badgeOf('wavewarz').innerText()).toBe('At the monthly cap');

  await fleet.api.put('/api/spend').send({ usd: '0' }).expect(200);
  await badgeOf('wavewarz').getByText('Active').waitFor();
});
