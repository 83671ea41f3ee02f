import { join } from 'node:path';
import { backUp, restore } from '#features/backups';
import {
  agentToken,
  FakeBonfire,
  FakeQuickAuth,
  FakeUpstash,
  openPortal,
  OWNER,
  person,
  SCREENS,
  startFleet,
  until,
} from '#testkit';

const STEWARD_FID = 900;
const KEY = `ghp_${'a1'.repeat(18)}`;
const MARKUP = '<img src=x onerror=alert(1)> & co';

const servers = [new FakeQuickAuth(), new FakeBonfire(), new FakeUpstash()];
const [auth, bonfire, upstash] = servers;
let fleet, dm;

const getPage = (path, query) => fleet.api.get(`/api/${path}`).query({ limit: 200, ...query });
const get = async (path, query) => (await getPage(path, query).expect(200)).body.items;
const add = async (body) => (await fleet.api.post('/api/contributions').send({ body }).expect(200)).body.id;
const decide = (decision, ids) => fleet.api.post('/api/contributions/decisions').send({ decision, ids }).expect(200);
const drained = () => until(() => upstash.list.length === 0, 'the list to be drained');
const statusesOf = async (q) => (await get('contributions', { q })).map(({ status }) => status).toReversed();
const writesOf = async (id) =>
  (await get('episodes')).filter(({ entryId }) => entryId === id).map(({ status }) => status);
const isDelayed = () => fleet.db.work.count({ where: { status: 'ready', error: { contains: 'Bonfire' } } });

/** Without waiting out the pause between tries. */
async function retried() {
  const waiting = await fleet.db.work.findMany({ where: { status: 'ready', error: { not: null } } });
  for (const { dueAt } of waiting) await fleet.advanceTo(dueAt);
  await fleet.settled();
}

beforeAll(() => Promise.all(servers.map((server) => server.start())));
afterAll(() => Promise.all(servers.map((server) => server.stop())));

/** Gives the enclosing `describe` a fleet of its own. */
function useNewFleet() {
  beforeAll(async () => {
    const env = { ...auth.env, ...bonfire.env, ...upstash.env, BONFIRE_STEWARD_FIDS: String(STEWARD_FID) };
    fleet = await startFleet({ env });
    dm = fleet.dm('zao-stock');
    await dm.ask(OWNER, '/help');
  });
  afterAll(() => fleet.close());
}

describe('in a browser', () => {
  let portal, browser;
  useNewFleet();
  beforeAll(async () => {
    portal = await openPortal(fleet);
    browser = portal.page.context().browser();
  });
  afterAll(() => portal.close());

  async function contributeInFarcaster() {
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
    expect(await get('contributions')).toMatchObject([
      { title: 'Velvet Kiln', projectStatus: 'in beta', body: MARKUP, author: { fid: 77 } },
    ]);
  }

  async function contributeWithToken() {
    const page = await browser.newPage();
    await page.goto(fleet.gatewayUrl);
    await page.getByLabel('Token').fill(await agentToken(fleet, person('Ben')));
    await page.getByLabel('Text').fill('Doors open at seven');
    await page.getByRole('button', { name: 'Contribute' }).click();
    await page.getByText('Thanks.').waitFor();
    expect(await get('contributions', { q: 'doors' })).toMatchObject([{ status: 'pending', author: { name: 'Ben' } }]);
  }

  test('members contribute inside Farcaster and with a token, and a steward decides in bulk on only what is listed', async () => {
    await contributeInFarcaster();
    await contributeWithToken();
    await fleet.api.post('/api/contributions').send({ body: 'The doors open onto the harbour' });
    for (const body of ['Buy coins now', 'Buy more coins'])
      await fleet.gateway(auth.token(66)).post('/contributions').send({ body });
    const { page } = portal;
    const bar = page.getByRole('toolbar');
    const statuses = async () => (await get('contributions')).map(({ status }) => status).toReversed();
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
  }, 120_000);
});

describe('beside other services', () => {
  useNewFleet();
  beforeEach(async () => {
    await fleet.settled();
    for (const list of [bonfire.requests, dm.messages]) list.length = 0;
  });

  describe("the website's list", () => {
    test('is taken oldest first and removed by exact string, and what is malformed is set aside', async () => {
      upstash.push({ fid: 7, body: 'Puffin one' });
      const malformed = ['{"id":', 'null', { fid: '7', body: 'No FID' }, { type: 'rumour', body: 'x' }, { body: '' }];
      for (const item of malformed) upstash.push(item);
      upstash.push({ body: 'Innocent', username: KEY });
      upstash.push(`not JSON\\n${KEY}`);
      const spaced = upstash.push(
        '{ "id": "zg-1-a", "fid": 7, "type": "doc", "body": "Puffin tw\\u00f6 \\u0000\\ud83c" }',
      );
      upstash.push(spaced);
      upstash.push({ id: 'zg-1-a', fid: 7, body: 'Puffin under a used id' });
      upstash.push({ fid: 8, body: 'puffin ONE.' });
      upstash.push({ fid: 8, type: 'project', title: null, body: 'Puffin cam. Status: beta' });
      await drained();

      expect((await get('contributions', { status: 'pending', q: 'Puffin' })).map(({ body }) => body)).toEqual([
        'Puffin one',
        'Puffin twö \ufffd',
        'Puffin cam. Status: beta',
      ]);
      const setAside = await get('contributions/set-aside');
      expect(setAside).toHaveLength(8);
      expect(setAside).toContainEqual(expect.objectContaining({ text: '{"id":', problem: 'It is not JSON.' }));
      expect(JSON.stringify(setAside) + fleet.output).not.toContain(KEY);
    });

    test('an item that cannot be removed is taken once, and the owner hears why', async () => {
      upstash.isReadOnly = true;
      upstash.push({ fid: 9, body: 'Gannets dive' });
      await dm.waitFor('ZG_UPSTASH_REST_TOKEN may write');
      expect(await statusesOf('Gannets')).toHaveLength(1);
      upstash.isReadOnly = false;
      await drained();
      expect(await statusesOf('Gannets')).toEqual(['pending']);
    });

    test("a newcomer's items past five are held, and move up as a steward decides", async () => {
      for (let n = 1; n <= 7; n++) upstash.push({ fid: 10, body: `Tern number ${n}` });
      await drained();
      const pending = Array.from({ length: 5 }, () => 'pending');
      expect(await statusesOf('Tern number')).toEqual([...pending, 'held', 'held']);

      await decide('reject', [(await get('contributions', { q: 'Tern number 1' }))[0].id]);
      expect(await statusesOf('Tern number')).toEqual(['rejected', ...pending, 'held']);
      expect(bonfire.requests).toEqual([]);
    });
  });

  describe('Bonfire', () => {
    test('hears of a promotion with its provenance, and of a retraction by a correction', async () => {
      const ts = Date.parse('2026-06-01T02:00:00Z');
      const item = {
        id: 'zg-2-b',
        fid: 11,
        username: 'wren',
        type: 'doc',
        title: 'Auks',
        body: 'A guide',
        url: 'https://example.org/auks',
        ts,
      };
      upstash.push(item);
      upstash.push({ fid: STEWARD_FID, body: 'Skuas go straight in' });
      await drained();
      const [{ id }] = await get('contributions', { q: 'Auks' });
      await decide('approve', [id]);
      await fleet.settled();

      expect(bonfire.about('Skuas')).toHaveLength(1);
      expect(bonfire.about('Auks')).toMatchObject([
        {
          name: 'zg-submission:doc:zg-2-b',
          episode_body:
            'Auks\nA guide\nhttps://example.org/auks\n\nSubmitted by @wren (11) via ZABAL Gamez, 2026-05-31.',
          source_description: 'zabalgames-web',
          reference_time: '2026-06-01T02:00:00.000Z',
        },
      ]);
      await decide('retract', [id]);
      await fleet.settled();
      expect(bonfire.about('Auks')[1].episode_body).toMatch(/^Correction: zg-submission:doc:zg-2-b was retracted/);
    });

    test('an outage delays a write, and one that is retracted meanwhile is never made', async () => {
      await bonfire.stop();
      const [kept, retracted] = [await add('Eiders wait'), await add('Scoters regret')];
      await until(async () => (await isDelayed()) === 2);
      await decide('retract', [retracted]);
      await bonfire.start();
      await retried();

      expect(bonfire.about('Eiders')).toHaveLength(1);
      expect(bonfire.about('Scoters')).toEqual([]);
      expect([await writesOf(kept), await writesOf(retracted)]).toEqual([['written'], ['skipped', 'skipped']]);
    });

    test.each([429, 503, 403])('a %i delays a write', async (status) => {
      bonfire.faults.push(status);
      await add(`Loons answer ${status}`);
      await until(
        async () => bonfire.faults.length === 0 && ((await isDelayed()) || bonfire.about(`answer ${status}`)[0]),
      );
      await retried();
      expect(bonfire.about(`answer ${status}`)).toHaveLength(1);
      expect(dm.texts.some((text) => text.includes('Bonfire refuses BONFIRE_API_KEY'))).toBe(status === 403);
    });

    test("a write that may have arrived waits for the owner's word, and the next for Bonfire's recovery", async () => {
      bonfire.faults.push('drop');
      const doubtful = await add('Grebes vanish');
      const alert = await dm.waitFor("I can't tell whether a write reached Bonfire");
      bonfire.failing = 502;
      const next = await add('Coots follow');
      await until(isDelayed);
      bonfire.failing = undefined;
      await retried();
      expect([await writesOf(doubtful), await writesOf(next)]).toEqual([['unknown'], ['written']]);
      expect(bonfire.about('Grebes')).toHaveLength(1);

      expect(await dm.tap(OWNER, alert, 'Resend')).toBe('Writing 1 again.');
      await fleet.settled();
      expect(await dm.tap(OWNER, alert, 'Resend')).toMatch(/resent already/);
      expect(bonfire.about('Grebes')).toHaveLength(2);
    });
  });
});

describe('a restored fleet', () => {
  useNewFleet();

  test('repeats no write that the old one may have made, catches up on the rest, and searches', async () => {
    const file = join(fleet.home, 'data/moving.fleet-backup');
    upstash.push({ fid: 9, body: 'Gulls wait for a steward' });
    await drained();
    const [{ id: waiting }] = await get('contributions', { q: 'Gulls' });
    // As they are left by a promotion without Bonfire's keys.
    const [maybeWritten, neverWritten] = [await add('Shags came early'), await add('Fulmars came early')];
    await fleet.settled();
    await fleet.db.episode.deleteMany({ where: { entryId: maybeWritten } });
    await bonfire.stop();
    const queued = await add('Petrels were queued');
    await backUp(fleet.db, fleet.home, file);
    await bonfire.start();
    await decide('approve', [waiting]);
    await retried();
    const written = [...bonfire.episodes];
    expect([...bonfire.about('Petrels'), ...bonfire.about('Gulls')]).toHaveLength(2);

    await Promise.all([fleet.stop(), fleet.leaveDatabase()]);
    await restore(file, fleet.env.DATABASE_URL, fleet.home, { force: true });
    // As on a new home, nothing knows what the old fleet did.
    await fleet.db.restore.updateMany({ data: { knowsHistory: false } });
    await fleet.cli(['token']);
    await fleet.db.episode.deleteMany({ where: { entryId: neverWritten } });
    await fleet.up(['admin', 'bonfire-gateway']);
    await decide('approve', [waiting]);
    for (const id of [waiting, maybeWritten]) await until(async () => (await writesOf(id))[0] === 'unknown');
    await until(async () => (await writesOf(neverWritten))[0] === 'written');

    expect(await writesOf(queued)).toEqual(['unknown']);
    expect(bonfire.episodes).toEqual([...written, bonfire.about('Fulmars')[0]]);
    bonfire.failing = 500;
    expect(await get('knowledge', { q: 'petrles' })).toMatchObject([{ id: queued }]);
    bonfire.failing = undefined;
  });
});
