import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { person, TestFleet, until } from '#testkit';

const OTHERS = ['telegram-ingress', 'classifier', 'guardrail', 'telegram-egress', 'admin'];

const responders = [];
let fleet;
beforeAll(async () => {
  fleet = await new TestFleet().prepare({
    bots: { heron: { persona: 'You are Heron.' } },
    env: { DAILY_BUDGET_USD: '100' },
  });
  await fleet.up(OTHERS);
});
afterEach(() => Promise.all(responders.splice(0).map((responder) => responder.stop())));
afterAll(() => fleet.close());

async function startResponder() {
  const responder = await fleet.up(['responder']);
  responders.push(responder);
  return responder;
}

test('a worker dies between taking a job from Redis and claiming its row: the job waits a lease, no longer', async () => {
  const doomed = await startResponder();
  const where = { key: 'every:upkeep.prune' };
  const { id, fence } = await until(() =>
    fleet.db.work.findFirst({ where: { ...where, status: 'ready', fence: { gt: 0 } } }),
  );
  const redis = new Redis(fleet.env.REDIS_URL);
  const queue = new Queue('jobs.responder', { connection: redis });
  const jobId = `work-${id}-${fence}`;

  await fleet.db.transact(async (tx) => {
    // Every claim waits for this lock.
    await tx.$executeRaw`LOCK TABLE "Work" IN EXCLUSIVE MODE`;
    await queue.add('work', { id: Number(id) }, { jobId, removeOnComplete: true, removeOnFail: true });
    await until(async () => (await queue.getJobState(jobId)) === 'active');
    await doomed.stop('SIGKILL');
  });
  expect(await redis.pttl(`${queue.toKey(jobId)}:lock`)).toBeLessThanOrEqual(Number(fleet.env.LEASE_MS));
  redis.disconnect();

  await startResponder();
  await fleet.runJobs('upkeep.prune');
  expect((await fleet.db.work.findUnique({ where })).fence).toBeGreaterThan(fence);
});

test('a worker dies holding a message: it and the next are answered once, in order, and health shows the wait', async () => {
  const responder = await startResponder();
  const group = await fleet.group();
  fleet.model.next('reply', 'twenty', { delayMs: 60_000 });
  group.say(person(), '@heron twenty');
  group.say(person(), '@heron the next');
  await until(() => fleet.model.about('twenty', 'reply').length);
  await responder.stop('SIGKILL');
  await until(async () => (await fleet.api.get('/health')).body.services.responder.oldestWaitingSeconds > 0.2);

  await Promise.all([startResponder(), startResponder()]);
  await fleet.turn('the next');
  expect(group.texts).toEqual(['You said: twenty', 'You said: the next']);
  const { id: turnId } = await fleet.turn('twenty');
  expect(await fleet.db.modelCall.count({ where: { turnId, status: 'estimated' } })).toBe(1);
  expect(await fleet.db.budget.count({ where: { held: { not: 0 } } })).toBe(0);
});

test('wiping Redis loses nothing, and order holds across replicas', async () => {
  await startResponder();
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
  await startResponder();
  const groups = await Promise.all(Array.from({ length: 100 }, () => fleet.group()));
  let isKilled = false;
  fleet.model.on('tone', 'in flight', () => (isKilled ? undefined : { delayMs: 60_000 }));
  for (const [n, group] of groups.entries()) group.say(person(), `@heron in flight ${n}`);
  // A call that times out is made again, so it is the turns that are counted.
  await until(() => new Set(fleet.model.about('in flight', 'tone').map(({ last }) => last)).size === 100);
  await fleet.stop('SIGKILL');
  const paidFor = fleet.model.about('in flight', 'reply').length;
  isKilled = true;

  await Promise.all([fleet.up(OTHERS, { SENDS_PER_BOT_SECOND: '1000' }), startResponder()]);
  await fleet.settled();
  expect(groups.map(({ texts }) => texts)).toEqual(groups.map((_, n) => [`You said: in flight ${n}`]));
  expect(fleet.model.about('in flight', 'reply')).toHaveLength(paidFor);
});
