import { Redis } from 'ioredis';
import { person, TestFleet, until } from '#testkit';

const OTHERS = ['telegram-ingress', 'classifier', 'guardrail', 'telegram-egress', 'admin'];

let fleet;
beforeAll(async () => {
  fleet = await new TestFleet().prepare({
    bots: { heron: { persona: 'You are Heron.' } },
    env: { DAILY_BUDGET_USD: '100' },
  });
  await fleet.up(OTHERS);
});
afterAll(() => fleet.close());

test('a worker dies holding a message: it and the next are answered once, in order, and health shows the wait', async () => {
  const responder = await fleet.up(['responder']);
  const group = await fleet.group();
  fleet.model.next('reply', 'twenty', { delayMs: 60_000 });
  group.say(person(), '@heron twenty');
  group.say(person(), '@heron the next');
  await until(() => fleet.model.about('twenty', 'reply').length);
  await responder.stop('SIGKILL');
  await until(async () => (await fleet.api.get('/health')).body.services.responder.oldestWaitingSeconds > 0.2);

  await Promise.all([fleet.up(['responder']), fleet.up(['responder'])]);
  await fleet.turn('the next');
  expect(group.texts).toEqual(['You said: twenty', 'You said: the next']);
  expect(await fleet.db.modelCall.count({ where: { status: 'estimated' } })).toBe(1);
  expect(await fleet.db.budget.count({ where: { held: { not: 0 } } })).toBe(0);
});

test('wiping Redis loses nothing, and order holds across replicas', async () => {
  const groups = await Promise.all(Array.from({ length: 5 }, () => fleet.group()));
  const numbers = [1, 2, 3, 4, 5, 6];
  const redis = new Redis(fleet.env.REDIS_URL);
  fleet.model.on('tone', 'wipe 3', () => redis.flushall().then(() => undefined));
  for (const n of numbers) for (const group of groups) group.say(person(), `@heron wipe ${n}`);
  await fleet.settled();
  redis.disconnect();
  for (const group of groups) expect(group.texts).toEqual(numbers.map((n) => `You said: wipe ${n}`));
});

test('kill -9 with a hundred in flight loses none, repeats none, and pays for no stored result again', async () => {
  const groups = await Promise.all(Array.from({ length: 100 }, () => fleet.group()));
  let isKilled = false;
  fleet.model.on('tone', 'in flight', () => (isKilled ? undefined : { delayMs: 60_000 }));
  for (const group of groups) group.say(person(), '@heron in flight');
  await until(() => fleet.model.about('in flight', 'tone').length === 100);
  await fleet.stop('SIGKILL');
  isKilled = true;

  await fleet.up([], { SENDS_PER_BOT_SECOND: '1000' });
  await fleet.settled();
  expect(groups.map(({ texts }) => texts)).toEqual(groups.map(() => ['You said: in flight']));
  expect(fleet.model.about('in flight', 'reply')).toHaveLength(100);
});
