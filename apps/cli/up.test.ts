import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { OWNER, TestFleet, until } from '#testkit';

let fleet, running;
beforeAll(async () => {
  fleet = await new TestFleet().prepare({ embedded: true, env: { ANTHROPIC_API_KEY: undefined } });
});
beforeEach(async () => {
  if (!running?.isRunning) running = await fleet.up();
});
afterAll(() => fleet.close());

const read = (path) => readFileSync(join(fleet.home, 'data', path), 'utf8');

async function askRedis(...command) {
  const redis = new Redis(JSON.parse(read('servers.json')).running.redisUrl);
  return redis.call(...command).finally(() => redis.disconnect());
}

const serverPids = async () => [
  Number.parseInt(read('postgres/postmaster.pid'), 10),
  Number(/process_id:(\d+)/.exec(await askRedis('info', 'server'))[1]),
];

/** An orphan that has ended stays a zombie where nothing reaps it. */
function isAlive(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const expectAnAnswer = async () => expect((await fleet.dm('zao-stock').ask(OWNER, '/help')).text).toContain('/pause');

test('it starts private, durable servers of its own, and without a model key says what is missing', async () => {
  expect(statSync(join(fleet.home, 'data')).mode & 0o777).toBe(0o700);
  expect(await askRedis('info')).toMatch(/maxmemory_policy:noeviction.*aof_enabled:1/s);
  expect(running.stdout).toContain('ANTHROPIC_API_KEY is not set');
  expect((await fleet.dm('zao-stock').ask(OWNER, 'hello')).text).toContain('ANTHROPIC_API_KEY');
});

test('a second fleet is refused by name, and replicas of a service come and go beside the first', async () => {
  const [second, ...replicas] = await Promise.all([
    fleet.cli(['up']),
    fleet.up(['responder']),
    fleet.up(['responder']),
  ]);

  expect(second.code).toBe(1);
  expect(second.stderr).toContain(`already running on ${fleet.home}, as process ${running.child.pid}`);
  expect(await Promise.all([replicas[0].stop('SIGINT'), replicas[1].stop('SIGHUP')])).toEqual([0, 0]);
  await expectAnAnswer();
});

test('it comes back after kill -9, and replaces the servers that survived', async () => {
  const survivors = await serverPids();
  await running.stop('SIGKILL');
  expect(survivors.filter(isAlive)).toEqual(survivors);

  running = await fleet.up();

  expect(survivors.filter(isAlive)).toEqual([]);
  await expectAnAnswer();
});

test('it comes back, with its data, after kill -9 of its servers too', async () => {
  await fleet.dm('zao-stock').ask(OWNER, 'remember me');
  const pids = await serverPids();
  await running.stop('SIGKILL');
  for (const pid of pids) process.kill(pid, 'SIGKILL');

  running = await fleet.up();

  expect((await fleet.turn('remember me')).bot).toBe('zao-stock');
  await expectAnAnswer();
});

test('a signal stops the servers too, and commands then take turns to start them', async () => {
  const pids = await serverPids();
  expect(await running.stop()).toBe(0);
  await until(() => !pids.some(isAlive));

  const settings = readFileSync(join(fleet.home, 'bots/zao-stock/.env'));
  fleet.write('bots/zao-stock/.env', '');
  const results = await Promise.all([fleet.cli(['doctor']), fleet.cli(['doctor'])]);
  fleet.write('bots/zao-stock/.env', settings);

  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect(() => read('postgres/postmaster.pid')).toThrow('ENOENT');
});

test('a bad setting stops the start with its file, key and fix, and not its value', async () => {
  const path = fleet.write('.env', 'DATABASE_URL=mysql://fleet:hunter2@db/fleet\nMONTHLY_BUDGET_USD=1,000\n');

  const result = await fleet.cli(['up']);
  rmSync(path);

  expect(result).toMatchObject({
    code: 1,
    stderr: `${path}: DATABASE_URL must look like postgres://user@host/database.\n${path}: MONTHLY_BUDGET_USD must be dollars in plain digits, such as 3 or 2.50.\n`,
  });
});
