import { DEMO_BOTS, inDays, openPortal, person, playStory, scriptModel, startFleet, until } from '#testkit';

const MARKUP = '<img src=x onerror="document.title=1"><b>bold?</b> & more';

let fleet;
let chats;
let tilesAfterStory;
let portal;
let page;
beforeAll(async () => {
  fleet = await startFleet({ bots: DEMO_BOTS, env: { PORTAL_NOTICE: 'The model is scripted.' } });
  scriptModel(fleet.model);
  [chats, portal] = await Promise.all([playStory(fleet), openPortal(fleet, 'phone')]);
  ({ page } = portal);
  tilesAfterStory = { wavewarz: await tileOf('wavewarz'), stock: await tileOf('zao-stock') };
});
beforeEach(() => portal.visit(''));
afterAll(() => Promise.all([portal?.close(), fleet.close()]));
afterEach(() => portal.throwOnFault());

const card = (words) => page.getByRole('article').filter({ hasText: words });
const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
const openTurn = async (words) => portal.visit(`/turns/${(await fleet.turn(words)).id}`);
const tileOf = async (bot) => (await fleet.api.get('/api/bots')).body.items.find(({ name }) => name === bot);

test("a tile counts its bot's day, and pauses and resumes it", async () => {
  const tile = tilesAfterStory.wavewarz;
  expect(tile).toMatchObject({
    postsToday: chats.arena.messages.length,
    lastTrigger: { turnId: (await fleet.turn('one more thing')).id },
    rateLimit: { used: 3, max: 3, refusedToday: 1 },
    spend: { capUsd: 3 },
  });
  expect(tile.spend.todayUsd).toBeGreaterThan(0);
  expect(tilesAfterStory.stock.breaker).toEqual({ rejections: 1, opensAt: 5 });

  await press('Pause', card('wavewarz'));
  await card('wavewarz').getByText('Paused').waitFor();
  expect((await tileOf('wavewarz')).status).toBe('paused');
  await press('Resume', card('wavewarz'));
  await card('wavewarz').getByText('Active').waitFor();
});

test('one draft is edited and approved, another rejected, and both are in the audit log', async () => {
  await page.getByRole('link', { name: 'Approvals' }).click();
  await press('Edit', card('clubhouse'));
  await page.getByLabel('Text').fill('A Magnet is a clubhouse for fans.');
  await page.keyboard.press('Control+Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await press('Send', card('clubhouse'));
  await press('Send', page.getByRole('dialog'));
  await chats.connectors.waitFor('A Magnet is a clubhouse for fans.');

  await press('Discard', card('Posters'));
  await page.getByLabel('Reason').fill('Not yet.');
  await press('Discard', page.getByRole('dialog'));
  await page.getByText('Nothing is waiting for you').waitFor();
  await page.getByRole('radio', { name: 'Audit log' }).check();

  expect(await card('Not yet.').innerText()).toMatch(/Rejected by the owner in the portal[^]*any news on the posters/);
  expect(chats.connectors.texts.join()).not.toContain('Posters');
});

test('a draft that changes while it is being confirmed is not approved', async () => {
  chats.connectors.say(person(), '@magnetiq will it rain?');
  const { id } = await until(
    () => fleet.db.approval.findFirst({ where: { status: 'pending', body: { contains: 'Tents' } } }),
    'the draft',
  );
  await portal.visit('/approvals');
  await press('Send', card('Tents'));
  await fleet.api.post(`/api/approvals/${id}/edit`).send({ text: 'Something else.' }).expect(200);
  await press('Send', page.getByRole('dialog'));

  await page.getByText('It was edited after you saw it').waitFor();
  expect((await fleet.api.get(`/api/approvals/${id}`)).body.status).toBe('pending');
  await fleet.api.post(`/api/approvals/${id}/reject`).expect(200);
});

test('approvals are handed to a deputy, and taken back', async () => {
  const cover = async () => (await fleet.api.get('/api/away')).body.deputyId;
  await portal.visit('/approvals');
  const deputy = person();
  await fleet.dm('zao-stock', deputy).ask(deputy, '/help');
  await press('Going away?');
  await page.getByLabel('Deputy', { exact: true }).fill(String(deputy.id));
  await page.getByLabel('Until').fill(`${inDays(14).slice(0, 10)}T18:00`);
  await press('Hand over');
  await page.getByText(`${deputy.id} stands in`).waitFor();
  expect(await cover()).toBe(String(deputy.id));

  await press("I'm back");
  await page.getByText('Going away?').waitFor();
  expect(await cover()).toBeNull();
});

test('a search leads to why a reply was silenced, and to its drafts', async () => {
  await portal.visit('/turns');
  await page.getByRole('searchbox').waitFor();
  await page.keyboard.press('/');
  await page.keyboard.type('refund on');
  await until(async () => (await page.locator('.turn-row').count()) === 1, 'one match');
  await page.locator('.turn-row').click();

  expect(await card('Step by step').innerText()).toMatch(
    /silenced[^]*form letter[^]*Draft 2, not posted\s+Your enquiry/,
  );
  await page.goBack();
  expect(await page.getByRole('searchbox').inputValue()).toBe('refund on');
});

test('an unknown delivery is resent, then corrected, then retracted', async () => {
  const copies = () => chats.crew.messages.filter(({ versions }) => versions[0].startsWith('Posters'));
  await openTurn('pick up posters');
  await press('Resend');
  await press('Yes, resend');
  await until(() => copies().length === 2, 'the second copy');

  await press('Correct');
  await page.getByLabel('Text').fill('Posters are at the library.');
  await press('Save the correction');
  await chats.crew.waitFor('at the library');
  await press('Retract');
  await press('Yes, retract');
  await chats.crew.waitFor('retracted');

  expect(copies()[1].versions).toHaveLength(3);
});

test('a correction that is being typed is not swept away by the refresh of its list', async () => {
  const typing = await page
    .context()
    .browser()
    .newPage({ storageState: await page.context().storageState() });
  await typing.clock.install();
  await typing.goto(`${fleet.adminUrl}/bots/turns?view=posts&bot=wavewarz`);
  await typing.getByRole('button', { name: 'Correct' }).first().click();
  await typing.getByLabel('Text').fill('Half a thought');
  await typing.route('**/api/posts?*', (route) => route.fulfill({ json: { items: [], next: null } }));
  for (let poll = 0; poll < 3; poll++) {
    await typing.clock.runFor(5000);
    await typing.evaluate(() => fetch('/health'));
  }
  expect(await typing.getByLabel('Text').inputValue()).toBe('Half a thought');

  await typing.keyboard.press('Escape');
  await typing.getByText('No such posts').waitFor();
  await typing.close();
});

test('a message that was set aside is replayed', async () => {
  let isBroken = true;
  fleet.model.on('pre-screen', 'what to wear', () => (isBroken ? 'not a verdict' : undefined));
  chats.crew.say(person(), '@zao-stock what to wear?');
  await until(async () => {
    // Skips the waits between attempts.
    const waiting = await fleet.db.work.findFirst({ where: { status: 'ready', attempts: { gt: 0 } } });
    if (waiting) await fleet.advanceTo(waiting.dueAt);
    return fleet.db.work.count({ where: { status: 'failed' } });
  }, 'the message to be set aside');
  isBroken = false;

  await portal.visit('/turns?view=failed');
  await press('Replay');
  await page.getByText('Nothing has been set aside').waitFor();
  expect((await fleet.turn('what to wear')).outcome).toBe('answered');
});

test("markup shows as text, and a card's button works in the playground", async () => {
  fleet.model.on('reply', 'bold?', `You wrote ${MARKUP}`);
  await portal.visit('/playground?bot=magnetiq&room=group');
  await page.getByRole('textbox', { name: 'Message' }).fill(MARKUP);
  await page.keyboard.press('Enter');
  await press('Send', page.getByRole('log'));
  await page.getByText('Owner tapped a button: Approved.').waitFor();

  for (const path of ['/playground?bot=magnetiq&room=group', '/turns', '/turns?view=posts', '/approvals?view=all']) {
    await portal.visit(path);
    await page.getByText(MARKUP).first().waitFor();
    expect(await page.locator('main img, main b').count()).toBe(0);
  }
});

test('a persona is tried, saved and rolled back, and its draft outlasts a reload', async () => {
  fleet.model.on('reply', 'Speak like a pirate', 'Arr, come aboard!');
  await portal.visit('/personas?bot=zao-stock');
  const editor = page.getByRole('textbox', { name: 'Persona' });
  const original = await editor.inputValue();
  await editor.fill(`${original}\nSpeak like a pirate.`);
  await page.reload();
  expect((await page.getByRole('insertion').innerText()).trim()).toBe('Speak like a pirate.');

  await press('Try it');
  const sides = page.locator('.sample', { hasText: 'Can I volunteer?' }).locator('.side');
  expect(await sides.first().innerText()).toMatch(/Version 1\s+Tone 9\/10\s+We'd love that/);
  expect(await sides.last().innerText()).toMatch(/Your draft\s+Tone 9\/10\s+Arr/);

  await press('Save and go live');
  await page.getByText('Version 2 is live.').waitFor();
  await page.getByRole('radio', { name: 'History' }).check();
  await press('Roll back to this');
  await press('Yes, roll back');
  await page.getByRole('heading', { name: 'Version 3' }).waitFor();
  expect((await fleet.api.get('/api/bots/zao-stock/personas')).body.items[0].text).toBe(original);
});

test("the chart has a bar for each day, and its table the ledger's calls", async () => {
  await portal.visit('/spend?by=purpose&days=7');
  const calls = await fleet.db.modelCall.count({ where: { purpose: 'tone' } });

  expect(await page.getByRole('row', { name: 'tone' }).getByRole('cell').nth(1).innerText()).toBe(String(calls));
  expect(await page.getByRole('radiogroup', { name: 'Spend by day' }).getByRole('radio').count()).toBe(7);
});

test('every page is in reach on a phone, fits its width and carries the notice', async () => {
  const paths = await page.locator('.sidebar a').evaluateAll((links) => links.map((link) => link.pathname));
  expect(paths.length).toBeGreaterThanOrEqual(6);
  for (const path of paths) {
    const link = page.locator(`nav a[href="${path}"]:visible`);
    if ((await link.count()) === 0) await page.getByRole('button', { name: /^More/ }).click();
    await link.click();
    await page.getByRole('heading', { level: 1 }).waitFor();
    await until(async () => (await page.locator('.loading').count()) === 0, `${path} to load`);

    const seen = await page.evaluate(() => ({
      width: document.documentElement.scrollWidth,
      text: document.body.innerText,
    }));
    expect({ path, ...seen }).toEqual({ path, width: 390, text: expect.stringContaining('The model is scripted.') });
  }
});
