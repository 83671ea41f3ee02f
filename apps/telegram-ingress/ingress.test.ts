import request from 'supertest';
import { freePort } from '#servers';
import { OWNER, person, TestFleet, until } from '#testkit';

let fleet, bot, group;
beforeAll(async () => {
  fleet = await new TestFleet().prepare({
    bots: {
      heron: { persona: 'You are Heron.' },
      wavewarz: { env: { TELEGRAM_BOT_TOKEN: `123456789:${'revoked'.repeat(5)}` } },
    },
  });
  bot = fleet.telegram.bot('heron');
  await fleet.up();
});
beforeEach(async () => {
  group = await fleet.group({ bots: ['heron'] });
});
afterAll(() => fleet.close());

test("one bot's refused token is named in the log, without the token", async () => {
  await until(() => fleet.output.includes('Telegram refuses TELEGRAM_BOT_TOKEN'));
  expect(fleet.output).not.toContain('revokedrevoked');
});

test('an update that is served again after a restart gets one reply and one generation', async () => {
  group.say(OWNER, '@heron only once');
  const [update] = bot.pending.slice(-1);
  await fleet.turn('only once');
  await fleet.stop();
  bot.pending.push(update);
  group.say(OWNER, '@heron sent while down');
  await fleet.up();
  await fleet.settled();
  expect(group.texts).toEqual(['You said: only once', 'You said: sent while down']);
  expect(fleet.model.about('only once', 'pre-screen')).toHaveLength(1);
});

test("another account's token starts from that account's own update numbers", async () => {
  await fleet.stop();
  const successor = Object.assign(fleet.telegram.bot('successor'), { lastUpdateId: 14 });
  fleet.write('bots/heron/.env', `TELEGRAM_BOT_TOKEN=${successor.token}\n`);
  await fleet.up();
  expect((await fleet.dm('successor').ask(OWNER, 'update fifteen')).text).toBe('You said: update fifteen');
  fleet.write('bots/heron/.env', `TELEGRAM_BOT_TOKEN=${bot.token}\n`);
  await fleet.restart();
});

test('webhooks need the secret, store before they confirm, and ignore repeats', async () => {
  await fleet.stop();
  const WEBHOOK_PORT = String(await freePort());
  const TELEGRAM_WEBHOOK_URL = `http://127.0.0.1:${WEBHOOK_PORT}`;
  await fleet.up([], { WEBHOOK_PORT, TELEGRAM_WEBHOOK_URL });
  const { secret } = await until(() => bot.webhook);
  const message = group.say(person(), '@heron by webhook');
  await group.waitFor('You said: by webhook');

  const post = (token, update_id) =>
    request(TELEGRAM_WEBHOOK_URL)
      .post('/telegram/heron')
      .set('x-telegram-bot-api-secret-token', token)
      .send({ update_id, message });
  await post('wrong', 9000).expect(401);
  await post(secret, bot.lastUpdateId).expect(200);
  expect(await fleet.db.turn.count({ where: { text: 'by webhook' } })).toBe(1);
  await post(secret, 9001).expect(200);
  expect(await fleet.db.turn.count({ where: { text: 'by webhook' } })).toBe(2);

  await fleet.restart();
  await until(() => !bot.webhook, 'polling to remove the webhook');
});

test('one replica polls, and another takes over when it is killed', async () => {
  await fleet.stop();
  const calls = fleet.telegram.calls.length;
  const first = await fleet.up(['telegram-ingress']);
  await until(() => fleet.telegram.calls.slice(calls).some((call) => call.bot === bot && call.method === 'getUpdates'));
  await fleet.up();
  await group.ask(OWNER, '@heron two replicas');
  expect(fleet.output).not.toContain('terminated by other getUpdates');

  await first.stop('SIGKILL');
  group.say(OWNER, '@heron after the takeover');
  expect((await fleet.turn('after the takeover')).outcome).toBe('answered');
});
