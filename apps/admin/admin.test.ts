import request from 'supertest';
import { freePort } from '#servers';
import { OWNER, person, startFleet, until } from '#testkit';

let fleet, group;
beforeAll(async () => {
  fleet = await startFleet({ env: { LOG_LEVEL: 'debug' } });
  group = await fleet.group();
});
afterAll(() => fleet.close());

const anonymous = () => request(fleet.adminUrl);
const codeIn = (text) => /#code=(\S+)/.exec(text)[1];

async function answered(words) {
  const message = await group.ask(person(), `@zao-stock ${words}`);
  const { body } = await fleet.api.get(`/api/turns/${(await fleet.turn(words)).id}`).expect(200);
  return { message, turn: body };
}

describe('health and metrics', () => {
  test('/health needs no token, and reports every service', async () => {
    const { body } = await anonymous().get('/health').expect(200);
    expect(body.status).toBe('ok');
    expect(body.services.guardrail).toMatchObject({ replicas: 1, oldestWaitingSeconds: expect.any(Number) });
    await anonymous().get('/health/responder').expect(200);
    await anonymous().get('/health/nothing').expect(404);
  });

  test('/metrics needs the token', async () => {
    await answered('count me');
    await anonymous().get('/metrics').expect(401);
    const { text } = await fleet.api.get('/metrics').expect(200);
    expect(text).toMatch(/^fleet_turns\{bot="zao-stock",outcome="answered"\} \d+$/m);
    expect(text).toContain('fleet_replicas{service="classifier"} 1');
  });
});

test("the log is JSON lines that carry the turn's id, and no secret", async () => {
  const { turn } = await answered('log me');
  const linesOfTurn = () =>
    fleet.processes[0].stderr
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ turnId }) => turnId === turn.id);
  await until(() => linesOfTurn().some(({ queue }) => queue === 'send'), 'the last stage to be logged');

  expect(linesOfTurn().length).toBeGreaterThanOrEqual(4);
  for (const secret of [fleet.env.ADMIN_TOKEN, fleet.model.apiKey, fleet.telegram.bot('zao-stock').token])
    expect(fleet.output).not.toContain(secret);
});

describe('the API', () => {
  test('refuses every documented route without the token', async () => {
    const { body } = await anonymous().get('/api/openapi.json').expect(200);
    const routes = Object.entries(body.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method, path]),
    );
    expect(routes).toEqual(
      expect.arrayContaining([
        ['get', '/api/turns'],
        ['get', '/api/spend'],
        ['post', '/api/approvals/{id}/approve'],
      ]),
    );
    for (const [method, path] of routes)
      await anonymous()
        [method](path.replace(/\{\w+\}/g, 'x'))
        .expect(401);
    expect((await anonymous().get('/api/docs').expect(200)).text).toContain('POST /api/approvals/:id/reject');
  });

  test.each([
    ['an unknown route', () => fleet.api.get('/api/nothing'), 404, 'not_found'],
    ['a bad filter', () => fleet.api.get('/api/turns?outcome=splendid'), 400, 'invalid'],
    ['a bad cursor', () => fleet.api.get('/api/turns?cursor=x'), 400, 'invalid'],
    ['a bad escape', () => fleet.api.get('/api/turns/%E0%A4%A'), 400, 'invalid'],
    ['broken JSON', () => fleet.api.post('/api/bots/zoe/pause').type('json').send('{"a":'), 400, 'invalid'],
    ['a huge body', () => fleet.api.post('/api/bots/zoe/pause').send({ a: 'a'.repeat(2 ** 21) }), 413, 'too_large'],
    ['an unknown bot', () => fleet.api.post('/api/bots/nobody/pause'), 404, 'not_found'],
    ['a missing file', () => anonymous().get('/bots/assets/nothing.js'), 404, 'not_found'],
  ])('answers %s in the one error shape', async (_, send, status, code) => {
    const response = await send();
    expect([response.status, response.body]).toEqual([status, { error: { code, message: expect.any(String) } }]);
  });

  test('pages turns by cursor, and searches them literally', async () => {
    for (const words of ['paging 100% one', 'paging 100% two', 'paging 100% three', 'paging 1000 four'])
      await answered(words);
    const first = (await fleet.api.get('/api/turns').query({ q: 'PAGING 100%', limit: 2, outcome: 'answered' })).body;
    const second = (await fleet.api.get('/api/turns').query({ q: 'PAGING 100%', limit: 2, cursor: first.next })).body;
    expect([...first.items, ...second.items].map(({ text }) => text.split(' ')[2])).toEqual(['three', 'two', 'one']);
    expect(second.next).toBeNull();
  });

  test('one or two letters find the words that they begin, and two ideographs any text', async () => {
    for (const words of ['DJ tonight?', 'who is the dj', 'an adjective', '在哪里停车呢']) await answered(words);
    const found = async (q) => (await fleet.api.get('/api/turns').query({ q })).body.items.map(({ text }) => text);
    expect(await found('dj')).toEqual(['who is the dj', 'DJ tonight?']);
    expect(await found('停车')).toEqual(['在哪里停车呢']);
  });

  test("the spend report adds up to the turns' own costs", async () => {
    await answered('what did that cost');
    const { items, month } = (await fleet.api.get('/api/spend')).body;
    const turns = (await fleet.api.get('/api/turns?limit=200')).body.items;
    expect(new Set(items.map(({ purpose }) => purpose))).toEqual(new Set(['pre-screen', 'reply', 'tone']));
    expect(items.reduce((sum, { usd }) => sum + usd, 0)).toBeCloseTo(month.spentUsd, 6);
    expect(turns.reduce((sum, { costUsd }) => sum + costUsd, 0)).toBeCloseTo(month.spentUsd, 6);
  });

  test('a post is corrected and retracted by editing, and the history follows', async () => {
    const { message, turn } = await answered('doors open when');
    const path = `/api/posts/${turn.posts[0].id}`;
    expect(turn.posts[0]).toMatchObject({ editable: true, chat: { title: group.chat.title } });
    await fleet.api
      .post(`${path}/correct`)
      .send({ text: `key sk-ant-${'a'.repeat(30)}` })
      .expect(400);
    await fleet.api.post(`${path}/correct`).send({ text: 'At noon.' }).expect(200);
    await until(() => message.text === 'At noon.');
    await answered('and close when');
    expect(fleet.model.about('and close when', 'reply')[0].body.messages.at(-2).content).toBe('At noon.');

    await fleet.api.post(`${path}/retract`).expect(200);
    await until(() => message.text.includes('retracted'));
  });
});

describe('signing in', () => {
  test('"fleet token" prints a token that the API takes', async () => {
    const token = (await fleet.cli(['token'])).stdout.trim();
    expect((await anonymous().get('/api/spend').auth(token, { type: 'bearer' })).status).toBe(200);
  });

  test('the printed link opens a session, whose writes need the CSRF token', async () => {
    const browser = request.agent(fleet.adminUrl);
    const { body, headers } = await browser
      .post('/api/session')
      .send({ code: codeIn(fleet.output) })
      .expect(200);
    expect(headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Strict/);
    expect(headers['content-security-policy']).toContain("default-src 'self'");

    await browser.get('/api/turns').expect(200);
    await browser.post('/api/bots/zoe/pause').expect(403);
    await browser.post('/api/bots/zoe/pause').set('x-csrf-token', body.csrf).expect(200);
    await browser.delete('/api/session').set('x-csrf-token', body.csrf).expect(200);
    await anonymous().get('/api/turns').set('cookie', headers['set-cookie'][0]).expect(401);
  });

  test("/portal sends a link that works once, and only in the owner's DM", async () => {
    expect((await group.ask(OWNER, '/portal')).text).not.toContain('code=');
    const member = person();
    expect((await fleet.dm('zao-stock', member).ask(member, '/portal')).text).not.toContain('code=');

    const { text } = await fleet.dm('zao-stock').ask(OWNER, '/portal');
    const code = codeIn(text);
    expect(text).toContain('For your phone, set PORTAL_URL');
    await anonymous().post('/api/session').send({ code }).expect(200);
    await anonymous().post('/api/session').send({ code }).expect(401);
  });

  test('guessing is throttled, without locking the owner out', async () => {
    // Failures are counted by each process, so a second admin keeps them from the other tests.
    const PORT = String(await freePort());
    const admin = await fleet.up(['admin'], { PORT });
    const statusWith = async (token) =>
      (await request(`http://127.0.0.1:${PORT}`).get('/api/turns').auth(token, { type: 'bearer' })).status;
    const statuses = [];
    for (let guess = 0; guess < 12; guess++) statuses.push(await statusWith(`guess${guess}`));
    expect([statuses[0], statuses.at(-1)]).toEqual([401, 429]);
    expect(await statusWith(fleet.env.ADMIN_TOKEN)).toBe(200);
    await admin.stop();
  });
});
