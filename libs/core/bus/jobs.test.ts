import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { OWNER, person, searched, startFleet, until } from '#testkit';
import { DAY_MS, HOUR_MS } from '#time';

let fleet, redis;
beforeAll(async () => {
  fleet = await startFleet({
    bots: { research: {}, heron: { persona: 'You are Heron.' } },
    // A job that had to wait for a lease to run out would be seconds late.
    env: { LEASE_MS: '8000', MONTHLY_BUDGET_USD: '1000', RESEARCH_DAILY_PER_FLEET: '9', RESEARCH_DAILY_PER_USER: '9' },
  });
  redis = new Redis(fleet.env.REDIS_URL);
});
afterAll(async () => {
  redis.disconnect();
  await fleet.close();
});

const idsIn = async (queue, state) =>
  (await new Queue(queue, { connection: redis }).getJobs([state])).map(({ data }) => data.id);
const hourlyJob = () => fleet.db.work.findUnique({ where: { key: 'every:upkeep.prune' } });

test.each([
  ['nothing goes wrong', async () => undefined],
  ['Redis is wiped', () => redis.flushall()],
  ['the fleet is killed', () => fleet.restart('SIGKILL')],
  ['both happen', () => Promise.all([redis.flushall(), fleet.restart('SIGKILL')])],
])('a delayed job enters Redis when it is near, and runs on time, once, if %s', async (_, mishap) => {
  await fleet.settled();
  const { id, fence, dueAt } = await hourlyJob();
  const isDelayed = async () => (await idsIn('jobs.responder', 'delayed')).includes(Number(id));
  expect(await isDelayed()).toBe(false);

  await fleet.advanceTo(new Date(dueAt - 4000));
  await until(isDelayed, 'the sweep to hand the job over');
  await fleet.settled();
  await mishap();
  const earliest = Math.max(dueAt, fleet.now());
  await until(async () => (await hourlyJob()).dueAt > dueAt, 'the job to run');
  await fleet.settled();

  const after = await hourlyJob();
  const ranAt = after.dueAt - HOUR_MS;
  expect(after.fence).toBe(fence + 1);
  expect(ranAt).toBeGreaterThanOrEqual(dueAt - 5);
  expect(ranAt).toBeLessThan(earliest + 2000);
});

test('jobs over their limit wait unclaimed in their own queue, and other kinds on that host still run', async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  fleet.model.on('reply', 'web_search', () => released.then(() => ({ content: searched({}, '# Birds\n\nThey fly.') })));
  const group = await fleet.group({ bots: ['research'] });
  for (const bird of ['owls', 'larks', 'terns', 'wrens', 'kites']) await group.ask(OWNER, `/research --new ${bird}`);
  const runs = async () => {
    const rows = await fleet.db.work.findMany({ where: { message: { path: ['job'], equals: 'research.run' } } });
    return rows.map(({ status, fence }) => `${status}, claims: ${fence}`).sort();
  };
  await until(async () => (await idsIn('jobs.research-intake.research.run', 'waiting')).length === 2);

  await fleet.runJobs('feeds.tick');
  expect(await runs()).toEqual([...Array(3).fill('leased, claims: 1'), ...Array(2).fill('ready, claims: 0')]);

  release();
  await until(async () => !(await runs()).some((run) => /ready|leased/.test(run)), 'all five runs');
  expect(await fleet.db.researchRun.count({ where: { status: 'done' } })).toBe(5);
});

test("the test kit's clock moves the fleet, its database and Telegram together, across a restart", async () => {
  const group = await fleet.group({ bots: ['heron'] });
  await fleet.advance(40 * DAY_MS);
  for (const words of ['before the restart', 'after the restart']) {
    expect((await group.ask(person(), `@heron ${words}`)).text).toBe(`You said: ${words}`);
    expect(Math.abs((await fleet.turn(words)).createdAt - fleet.now())).toBeLessThan(HOUR_MS);
    await fleet.restart();
  }
  expect(fleet.now() - Date.now()).toBeGreaterThan(39 * DAY_MS);
});
