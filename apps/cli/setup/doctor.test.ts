import { chmodSync } from 'node:fs';
import { dirname } from 'node:path';
import { Api } from 'grammy';
import { freePort } from '#servers';
import { FakeGitHub, OWNER, TestFleet, until } from '#testkit';

const github = new FakeGitHub();
let fleet;
beforeAll(() => github.start());
beforeEach(async () => {
  fleet = await new TestFleet().prepare({
    bots: { zoe: {}, 'zao-stock': {}, wavewarz: { env: { ALLOWED_USER: '5' } } },
    files: {
      '.env': 'MONTHLY_BUDGET=50\n',
      'bots/magnetiq/.env': 'TELEGRAM_BOT_TOKEN=7000000099:revokedRevokedRevokedRevokedRevoked\nMODEL_DEEP=house-model',
      'bots/research/triggers.yaml': 'limits:\n  replys: { max: 5 }\n',
    },
  });
  fleet.telegram.bot('wavewarz').privacy = true;
  fleet.telegram.bot('wavewarz').webhook = { url: 'https://old.example/hook/path-secret' };
});
afterEach(() => fleet.close());
afterAll(() => github.close());

async function doctor(env) {
  const { code, stdout } = await fleet.cli(['doctor', '--json'], env);
  const { ok, checks } = JSON.parse(stdout);
  return { code, ok, stdout, checks: Object.fromEntries(checks.map((one) => [`${one.subject} ${one.check}`, one])) };
}

const polls = (name) => fleet.telegram.calls.filter(({ bot, method }) => bot.name === name && method === 'getUpdates');
const rivalPoll = (name) => new Api(fleet.telegram.bot(name).token, { apiRoot: fleet.telegram.url }).getUpdates();

test('with no fleet running it finds each fault, says how to fix it, and confirms no update', async () => {
  fleet.model.lookUps.set('claude-opus-5-6', { lifecycle: 'deprecated', retires_at: '2028-02-01T00:00:00Z' });
  const stock = fleet.telegram.bot('zao-stock');
  fleet.telegram.group(['zao-stock']).say(OWNER, '/help');
  const rival = until(() => polls('zoe').length > 0).then(() => rivalPoll('zoe'));

  const bwrap = fleet.write('bin/bwrap', '#!/bin/sh\necho "No permissions to create a new namespace" >&2; exit 1');
  chmodSync(bwrap, 0o755);

  const PATH = `${dirname(bwrap)}:${process.env.PATH}`;
  const { code, ok, checks, stdout } = await doctor({ ...github.env, DEVZ_REPO: 'zao/unseen', PATH });
  await rival;

  expect([code, ok]).toEqual([1, false]);
  expect(checks).toMatchObject({
    'fleet servers': { status: 'ok' },
    'research settings': { status: 'fail', message: expect.stringMatching(/triggers.yaml: limits: replys .* replies/) },
    'claude-haiku-5-5 model': { status: 'ok' },
    'claude-opus-5-6 model': { status: 'warn', message: expect.stringContaining('2028-02-01') },
    'house-model price': { status: 'fail', fix: expect.stringContaining('MODEL_PRICES') },
    'magnetiq token': { status: 'fail', fix: expect.stringContaining('@BotFather') },
    'wavewarz privacy': { status: 'warn', fix: expect.stringContaining('/setprivacy') },
    'wavewarz webhook': { status: 'fail', fix: expect.stringContaining('deleteWebhook') },
    'zoe poller': { status: 'fail' },
    'zao-stock poller': { status: 'ok' },
    'owner alerts': { status: 'fail', fix: expect.stringContaining('t.me/zoe_bot') },
    'DEVZ_REPO access': { status: 'fail', message: expect.stringContaining('no repository zao/unseen') },
    'DEVZ_REPO sandbox': { status: 'fail', message: expect.stringMatching(/bubblewrap.*No permissions/) },
  });
  expect(stdout).toMatch(/Rename it to MONTHLY_BUDGET_USD.*Rename it to ALLOWED_USERS/);
  expect(stdout).not.toMatch(/madeUp|revokedRevoked|path-secret|made-up/);
  expect(stock.pending).toHaveLength(1);
});

test('the fleet starts and names its faults while one model look-up hangs and another is bare', async () => {
  fleet.model.lookUps.set('claude-haiku-5-5', {});
  let answer;
  fleet.model.lookUps.set('claude-sonnet-5-6', new Promise((resolve) => (answer = resolve)));
  const running = await fleet.up();

  expect(running.stdout).toMatch(
    /research is not running.*MONTHLY_BUDGET is no setting.*house-model: It has no price/s,
  );
  expect((await fleet.dm('zao-stock').ask(OWNER, 'hello')).text).toBe('You said: hello');
  answer({ lifecycle: 'retired' });
  await until(() => running.stderr.includes('claude-sonnet-5-6: Anthropic has retired it'));
  expect(running.stderr).toContain('claude-haiku-5-5: The service does not say');
});

test("beside a running fleet it makes no poll of its own, and reports what the fleet's poller met", async () => {
  await fleet.up();
  await fleet.dm('zao-stock').ask(OWNER, '/help');
  await until(() => polls('zoe').length > 0);
  const before = polls('zoe').length;
  await rivalPoll('zoe');
  await until(() => polls('zoe').length > before + 1);
  fleet.telegram.calls.length = 0;

  const { checks } = await doctor({ ...github.env, DEVZ_REPO: github.createRepo('zao/site').name });

  expect(checks).toMatchObject({
    'zoe poller': { status: 'fail' },
    'zao-stock poller': { status: 'ok' },
    'owner alerts': { status: 'ok', message: expect.stringContaining('zao-stock') },
    'DEVZ_REPO access': { status: 'ok' },
    'DEVZ_REPO sandbox': { status: 'ok' },
  });
  expect([...polls('zoe'), ...polls('zao-stock')].filter(({ params }) => params.limit)).toEqual([]);
});

test('a server that is away and a refused key are named, and the rest is still checked', async () => {
  const DATABASE_URL = `postgres://fleet:database-password@127.0.0.1:${await freePort()}/fleet`;
  const { code, stdout } = await fleet.cli(['doctor'], { DATABASE_URL, ANTHROPIC_API_KEY: 'a-wrong-model-key' });

  expect(code).toBe(1);
  expect(stdout).toMatch(/fail +fleet: Postgres does not answer.*DATABASE_URL.*refuses the key.*ok +zoe: Its token/s);
  expect(stdout).not.toMatch(/database-password|a-wrong-model-key/);
});
