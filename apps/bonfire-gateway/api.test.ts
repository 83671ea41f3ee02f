import { generateKeyPairSync } from 'node:crypto';
import { agentToken, connectMcp, FakeNeynar, FakeOptimism, FakeQuickAuth, OWNER, person, startFleet } from '#testkit';
import { MINUTE_MS } from '#time';

const STEWARD_FID = 900;
const LIMIT = 150;
const PROXY = '203.0.113.5';

const [auth, neynar, chain] = [new FakeQuickAuth(), new FakeNeynar(), new FakeOptimism()];
let fleet;

const as = (fid) => fleet.gateway(auth.token(fid));
const contribute = async (who, body) =>
  (
    await who
      .post('/contributions')
      .send(typeof body === 'string' ? { body } : body)
      .expect(200)
  ).body;
const entry = async (id) => (await as(STEWARD_FID).get(`/curation/${id}`).expect(200)).body;
const decide = (decision, ids, reason) => as(STEWARD_FID).post('/curation').send({ decision, ids, reason }).expect(200);

async function linkCode(member) {
  const { text } = await fleet.dm('zao-stock', member).ask(member, '/bonfire link');
  return /[\dA-F]{4}-[\dA-F]{4}-[\dA-F]{4}/.exec(text)[0];
}

beforeAll(async () => {
  await Promise.all([auth, neynar, chain].map((server) => server.start()));
  const env = {
    BONFIRE_STEWARD_FIDS: String(STEWARD_FID),
    BONFIRE_TRUST_RESPECT: '100',
    BONFIRE_TRUST_PROMOTIONS: '2',
    QUICK_AUTH_DOMAINS: 'zabalgamez.com',
    GATEWAY_REQUESTS_PER_MINUTE: String(LIMIT),
    TRUSTED_PROXIES: `loopback,${PROXY}`,
  };
  fleet = await startFleet({ env: { ...auth.env, ...neynar.env, ...chain.env, ...env } });
});
afterAll(() => Promise.all([fleet.close(), ...[auth, neynar, chain].map((server) => server.stop())]));

describe('Quick Auth', () => {
  test("while Farcaster's keys are out of reach, the answer is to try again", async () => {
    // A fleet of its own, which has not cached the keys.
    const fresh = await startFleet({ env: auth.env });
    await auth.stop();
    const { status } = await fresh.gateway(auth.token(10)).get('/contributions');
    await Promise.all([auth.start(), fresh.close()]);
    expect(status).toBe(503);
  });

  test('the FID comes from the token alone, and only stewards curate', async () => {
    const claimed = { body: 'Otters host the open mic', fid: STEWARD_FID, status: 'canonical' };
    const website = fleet.gateway(auth.token(10, { aud: 'zabalgamez.com' }));
    const { id } = (await website.post('/contributions').send(claimed).expect(200)).body;

    expect(await entry(id)).toMatchObject({ status: 'pending', source: 'api', author: { fid: 10 } });
    expect((await fleet.gateway().get('/knowledge?q=otters').expect(200)).body.items).toEqual([]);
    await as(10)
      .post('/curation')
      .send({ decision: 'approve', ids: [id] })
      .expect(403);
    await as(10).get('/curation').expect(403);

    await decide('reject', [id], 'Beavers do');
    expect((await as(10).get('/contributions')).body.items).toMatchObject([
      { id, status: 'rejected', reason: 'Beavers do' },
    ]);
    expect((await as(11).get('/contributions')).body.items).toEqual([]);
  });

  test('a token that is not for us, not current or not from Farcaster is refused', async () => {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const unsigned = `${Buffer.from('{"alg":"none"}').toString('base64url')}.${auth.token(10).split('.')[1]}.`;
    const claims = [
      { aud: 'other.example' },
      { iss: 'https://other.example' },
      { exp: 1 },
      { exp: undefined },
      { sub: 'me' },
    ];
    const tokens = [undefined, 'a.b.c', unsigned, auth.token(10, {}, privateKey), fleet.env.ADMIN_TOKEN];
    for (const token of [...tokens, ...claims.map((claim) => auth.token(10, claim))])
      expect((await fleet.gateway(token).post('/contributions').send({ body: 'Never taken' })).status).toBe(401);
  });
});

test.each([
  [{ body: 'x'.repeat(4097) }, 400, 'longer than 4096'],
  [{ body: 'x'.repeat(70_000) }, 413, 'larger than 65536'],
  [{ body: 'x', url: 'javascript:alert(1)' }, 400, 'must start with http'],
  [{ body: 'x', type: 'rumour' }, 400, 'fact, project or doc'],
  [{}, 400, 'nothing to contribute'],
  ['{"body":', 400, 'must be JSON'],
])('bad input %# is refused with its cause', async (body, status, cause) => {
  const { error } = (await as(12).post('/contributions').send(body).expect(status)).body;
  expect(error.message).toContain(cause);
});

test('the gateway describes itself, and serves nothing of the admin API', async () => {
  const { paths } = (await fleet.gateway().get('/openapi.json').expect(200)).body;
  expect(Object.keys(paths)).toEqual([
    '/authors/{id}/revoke',
    '/contributions',
    '/curation',
    '/curation/{id}',
    '/knowledge',
    '/link',
    '/projects/{name}',
  ]);
  await fleet.gateway(fleet.env.ADMIN_TOKEN).get('/api/bots').expect(404);
});

test("the owner's mini app manifest is served from the home folder", async () => {
  await fleet.gateway().get('/.well-known/farcaster.json').expect(404);
  fleet.write('farcaster.json', '{"miniapp":{"version":"1"}}');
  expect((await fleet.gateway().get('/.well-known/farcaster.json')).body).toEqual({ miniapp: { version: '1' } });
});

describe('linking', () => {
  test('a one-time code makes one author of two, who then hears of outcomes on Telegram', async () => {
    const ada = person('Ada');
    const { id } = await contribute(as(20), 'Egrets nest by the stage');
    const code = await linkCode(ada);

    await as(20).post('/link').send({ code: '0000-0000-0000' }).expect(403);
    const linked = await as(20)
      .post('/link')
      .send({ code: ` ${code.toLowerCase()}` })
      .expect(200);
    expect(linked.body).toEqual({ fid: 20, name: 'Ada' });
    await as(21).post('/link').send({ code }).expect(403);
    await decide('approve', [id]);

    await fleet.dm('zao-stock', ada).waitFor(`Your contribution #${id} was approved`);
    expect((await fleet.gateway().get('/knowledge?q=egrets')).body.items).toMatchObject([
      { author: { name: 'Ada', fid: 20 } },
    ]);
  });

  test("a code expires, and a steward's FID makes a steward on Telegram", async () => {
    const sam = person('Sam');
    const dm = fleet.dm('zao-stock', sam);
    const expired = await linkCode(sam);
    await fleet.advance(10 * MINUTE_MS);
    await as(STEWARD_FID).post('/link').send({ code: expired }).expect(403);
    expect((await dm.ask(sam, '/curate')).text).toBe('Only stewards can do that.');

    await as(STEWARD_FID)
      .post('/link')
      .send({ code: await linkCode(sam) })
      .expect(200);
    await dm.waitFor('now linked');
    expect((await dm.ask(sam, '/curate')).text).not.toBe('Only stewards can do that.');
    expect(await fleet.db.grant.count({ where: { userId: String(sam.id), role: 'steward' } })).toBe(1);
  });
});

describe('agents', () => {
  test('a token comes only by DM, is stored nowhere, and ends when it is replaced or revoked', async () => {
    const ben = person('Ben');
    const group = await fleet.group();
    expect((await group.ask(ben, '/bonfire token')).text).toBe('Send me that in a private chat.');
    const first = await agentToken(fleet, ben);
    const token = await agentToken(fleet, ben);
    await fleet.gateway(first).get('/contributions').expect(401);
    const { id } = await contribute(fleet.gateway(token), 'Badgers sell the tickets');
    expect(await entry(id)).toMatchObject({ status: 'pending', author: { name: 'Ben' } });

    await group.ask(ben, `@zao-stock is ${token} right?`);
    await fleet.settled();
    const stored = await Promise.all(
      ['post', 'work', 'turn', 'receipt', 'author'].map((table) => fleet.db[table].findMany()),
    );
    const seen = JSON.stringify([stored, fleet.model.requests], (_, part) => (typeof part === 'bigint' ? 0 : part));
    expect(seen).not.toContain(token);

    await fleet.dm('zao-stock', ben).ask(ben, '/bonfire token revoke');
    await fleet.gateway(token).get('/contributions').expect(401);
    await expect(connectMcp(fleet, token)).rejects.toThrow(/unknown or revoked/);
  });

  test.each([
    ['legacy', 'Heron'],
    [{ pin: '2026-07-28' }, 'Osprey'],
  ])(
    "the official MCP client (%j) contributes, searches and gets a project, at its member's tier",
    async (mode, name) => {
      const connect = async (member) =>
        connectMcp(fleet, await agentToken(fleet, member), { versionNegotiation: { mode } });
      const [newcomer, steward] = [await connect(person()), await connect(OWNER)];
      const call = (client, tool, input) => client.callTool({ name: tool, arguments: input });

      expect((await newcomer.listTools()).tools.map((tool) => tool.name)).toEqual([
        'search',
        'contribute',
        'get_project',
      ]);
      const waiting = await call(newcomer, 'contribute', { title: `${name} Radio`, projectStatus: 'silent' });
      expect(waiting.structuredContent.status).toBe('pending');
      expect(await call(newcomer, 'get_project', { name: `${name} Radio` })).toMatchObject({ isError: true });

      await call(steward, 'contribute', { type: 'project', title: `${name} Radio`, projectStatus: 'on air' });
      const { content, structuredContent } = await call(newcomer, 'search', { q: `${name} radoi` });
      expect(content[0].text).toMatch(/^#\d+ by Olive.*Status: on air$/s);
      expect(structuredContent.entries[0]).toMatchObject({ title: `${name} Radio`, source: 'mcp' });
      expect((await call(newcomer, 'get_project', { name: `${name} radio` })).structuredContent.status).toBe('on air');
      await Promise.all([newcomer.close(), steward.close()]);
    },
  );
});

describe('the trusted tier', () => {
  const wallet = (n) => `0x${String(n).repeat(40)}`;
  async function screened(fid, body) {
    const { id } = await contribute(as(fid), body);
    await fleet.settled();
    return entry(id);
  }

  test('Respect is summed over wallets and both tokens, and a failed read promotes nothing', async () => {
    neynar.wallets
      .set(30, [wallet(1), wallet(2)])
      .set(31, [wallet(1)])
      .set(32, [wallet(3)]);
    chain.balances
      .set(wallet(1), { og: 60n * 10n ** 18n })
      .set(wallet(2), { zor: 40n })
      .set(wallet(3), { og: 10n ** 24n });

    expect(await screened(30, 'Moles dig the trench')).toMatchObject({
      status: 'canonical',
      confidence: 0.7,
      record: { respect: 100 },
    });
    expect(await screened(31, 'Voles dig too')).toMatchObject({ status: 'pending', record: { respect: 60 } });
    chain.failing = 'zor';
    expect(await screened(32, 'Shrews watch')).toMatchObject({
      status: 'pending',
      record: { respect: null, tier: 'newcomer' },
    });
    chain.failing = undefined;
  });

  test("a track record earns it, but not for personal data, another's project or what was turned down", async () => {
    const firsts = [await contribute(as(40), 'Newts paint signs'), await contribute(as(40), 'Toads fold chairs')];
    await decide(
      'approve',
      firsts.map(({ id }) => id),
    );
    await fleet.settled();

    await contribute(as(STEWARD_FID), { title: 'Pond Radio', projectStatus: 'on air' });
    await decide('reject', [(await contribute(as(41), 'Eels guard the gate')).id]);

    expect((await contribute(as(40), 'Frogs sweep up')).status).toBe('canonical');
    for (const body of ['Mail newt@example.org', { title: 'Pond Radio', projectStatus: 'sold' }, 'Eels guard the gate'])
      expect((await screened(40, body)).status).toBe('pending');
  });

  test('it is limited to 60 contributions an hour', async () => {
    neynar.wallets.set(50, [wallet(5)]);
    chain.balances.set(wallet(5), { og: 10n ** 24n });
    await screened(50, 'Stoats carry the cables');
    const { id: authorId } = await fleet.db.author.findUnique({ where: { fid: 50 } });
    const earlier = { authorId, type: 'fact', body: '', source: 'api', status: 'archived', submittedAt: new Date() };
    const data = Array.from({ length: 58 }, (_, n) => ({ ...earlier, ref: `earlier ${n}`, fingerprint: '' }));
    await fleet.db.entry.createMany({ data });

    await contribute(as(50), 'The sixtieth');
    const { body } = await as(50).post('/contributions').send({ body: 'One more' }).expect(429);
    expect(body.error.message).toContain('60 contributions an hour');
  });
});

test('behind trusted proxies each client has a limit of its own, whatever it claims to be', async () => {
  const from = async (hops) => (await fleet.gateway().get('/docs.css').set('x-forwarded-for', hops)).status;
  const claims = Array.from({ length: LIMIT + 1 }, (_, n) => `198.51.100.${n}, 192.0.2.1, ${PROXY}`);
  expect((await Promise.all(claims.map(from))).filter((status) => status !== 200)).toEqual([429]);
  expect(await from(`192.0.2.2, ${PROXY}`)).toBe(200);
});
