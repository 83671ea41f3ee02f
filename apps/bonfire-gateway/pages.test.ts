import { agentToken, FakeQuickAuth, launchChromium, openPortal, person, SCREENS, startFleet } from '#testkit';

const MARKUP = '<img src=x onerror=alert(1)> & co';

const auth = new FakeQuickAuth();
let fleet, browser;

const listed = async (query) => (await fleet.api.get('/api/contributions').query(query)).body.items;

beforeAll(async () => {
  await auth.start();
  [fleet, browser] = await Promise.all([startFleet({ env: auth.env }), launchChromium()]);
});
afterAll(() => Promise.all([fleet.close(), browser.close(), auth.stop()]));

test('inside Farcaster, the form signs its user in, contributes, and links Telegram', async () => {
  const ada = person('Ada');
  const page = await browser.newPage({ viewport: SCREENS.phone });
  await page.goto(auth.clientUrl(fleet.gatewayUrl, 77));
  const form = page.frameLocator('iframe');

  await form.getByLabel('Kind').selectOption('project');
  await form.getByLabel('Status').fill('in beta');
  await form.getByLabel('Text').fill(MARKUP);
  await form.getByRole('button', { name: 'Contribute' }).click();
  await form.getByText('A status belongs to a project').waitFor();
  await form.getByLabel('Title').fill('Velvet Kiln');
  await form.getByRole('button', { name: 'Contribute' }).click();
  await form.getByText("It is #1, pending a steward's review.").waitFor();
  await form.getByText('Your contributions').click();
  await form.getByRole('listitem').getByText(MARKUP).waitFor();

  const { text } = await fleet.dm('zao-stock', ada).ask(ada, '/bonfire link');
  await form.getByText('Link Telegram').click();
  await form.getByLabel('Code').fill(/enter (\S+)/.exec(text)[1]);
  await form.getByRole('button', { name: 'Link' }).click();
  await form.getByText('Linked to Ada on Telegram.').waitFor();

  expect(await page.title()).toBe('ready');
  expect(await listed()).toMatchObject([
    { title: 'Velvet Kiln', projectStatus: 'in beta', body: MARKUP, author: { fid: 77 } },
  ]);
});

test("in a plain browser, it takes a member's token", async () => {
  const page = await browser.newPage();
  await page.goto(fleet.gatewayUrl);
  await page.getByLabel('Token').fill(await agentToken(fleet, person('Ben')));
  await page.getByLabel('Text').fill('Doors open at seven');
  await page.getByRole('button', { name: 'Contribute' }).click();
  await page.getByText('Thanks.').waitFor();
  expect(await listed({ q: 'doors' })).toMatchObject([{ status: 'pending', author: { name: 'Ben' } }]);
});

test('in the portal, a steward rejects, approves and retracts in bulk, and only what is listed', async () => {
  await fleet.api.post('/api/contributions').send({ body: 'The doors open onto the harbour' });
  for (const body of ['Buy coins now', 'Buy more coins'])
    await fleet.gateway(auth.token(66)).post('/contributions').send({ body });
  const portal = await openPortal(fleet);
  const { page } = portal;
  const bar = page.getByRole('toolbar');
  const statuses = async () => (await listed()).map(({ status }) => status).toReversed();
  try {
    await portal.visit('/knowledge');
    await page.getByText(MARKUP).waitFor();
    await page.getByText('Similar: #3 by the owner').waitFor();
    await page.getByText('Newcomer · 0 approved · 0 turned down · 2 pending · FID 66').first().waitFor();

    await page.getByLabel('Select all shown').check();
    await page.getByRole('searchbox').fill('coins');
    await bar.getByText('2 selected').waitFor();
    await bar.getByRole('button', { name: 'Reject' }).click();
    await page.getByLabel('Reason').fill('Spam');
    await page.getByRole('button', { name: 'Yes, reject' }).click();
    await page.getByText('2 contributions decided.').waitFor();
    expect(await statuses()).toEqual(['pending', 'pending', 'canonical', 'rejected', 'rejected']);

    await page.getByRole('searchbox').fill('');
    await page.getByText(MARKUP).waitFor();
    await bar.getByRole('button', { name: 'Approve' }).click();
    await page.getByRole('button', { name: 'Yes, approve' }).click();
    await page.getByText(MARKUP).waitFor({ state: 'detached' });
    await fleet.settled();

    await portal.visit('/knowledge?view=canonical');
    await page.getByLabel('Fact #2').check();
    await page.getByLabel('Fact #3').check();
    await bar.getByRole('button', { name: 'Retract' }).click();
    await page.getByRole('button', { name: 'Yes, retract' }).click();
    await page.getByText('2 contributions decided.').waitFor();
    expect(await statuses()).toEqual(['canonical', 'retracted', 'retracted', 'rejected', 'rejected']);

    await page.getByRole('article').getByRole('button', { name: 'More' }).click();
    await page.getByText('In the graph, by the owner').waitFor();
    await page.getByRole('button', { name: 'Revoke the author' }).click();
    await page.getByRole('button', { name: 'Yes, revoke' }).click();
    await page.getByText('Revoked Ada: 1 retracted').waitFor();
    expect(portal.faults).toEqual([]);
  } finally {
    await portal.close();
  }
});
