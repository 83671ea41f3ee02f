import { FakeSite, openPortal, rss, scoreAsWritten, startFleet } from '#testkit';

const site = new FakeSite();
let fleet, portal, page;
beforeAll(async () => {
  await site.start();
  fleet = await startFleet({ env: { MONTHLY_BUDGET_USD: '50' } });
  fleet.model.on('structured', 'You sort news', scoreAsWritten);
  portal = await openPortal(fleet);
  ({ page } = portal);
});
afterAll(() => Promise.all([portal?.close(), fleet.close(), site.stop()]));
afterEach(() => portal.throwOnFault());

const card = (words) => page.getByRole('article').filter({ hasText: words });

async function poll() {
  await fleet.api.post('/api/feeds/polls').expect(200);
  await fleet.settled();
}

async function upload(name, text) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Upload OPML' }).click(),
  ]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(text) });
}

test('an OPML file adds its feeds, and another kind of file is refused by name', async () => {
  const outline = (title) => `<outline text="${title}" xmlUrl="${site.put(`/${title.length}.xml`, rss([], title))}"/>`;
  await portal.visit('/feeds?view=sources');
  await upload('notes.txt', 'Buy milk');
  await page.getByText('notes.txt is not OPML').waitFor();

  await upload('feeds.opml', `<opml version="2.0"><body>${outline('Café news')}${outline('Gigs')}</body></opml>`);
  await page.getByText('Feeds added: 2. Already watched: 0.').waitFor();
  expect(await card('Café news').innerText()).toContain('/9.xml');
});

test('an item says why it waits, and why it was not posted', async () => {
  await fleet.api
    .post('/api/feeds')
    .send({ url: site.put('/wire', rss([])) })
    .expect(200);
  await fleet.settled();
  await fleet.api.put('/api/spend').send({ usd: '50' }).expect(200);
  site.put('/wire', rss([{ title: 'Stage moved', guid: '1', description: 'zao-stock=0.8' }]));
  await poll();
  await portal.visit('/feeds');
  expect(await card('Stage moved').innerText()).toContain("This month's budget is used up. It resets at");

  await fleet.api.put('/api/spend').send({ usd: '0' }).expect(200);
  await poll();
  await page.reload();
  await card('Stage moved').getByText('no bot that it matters to has a group for news').waitFor();
});
