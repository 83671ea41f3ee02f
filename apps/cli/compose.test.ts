import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import request from 'supertest';
import { parse } from 'yaml';
import { PACKAGE_ROOT, SERVICES, withSettings } from '#config';
import { freePort } from '#servers';
import { FakeSite, OWNER, person, TestFleet, text, until } from '#testkit';
import { HOUR_MS } from '#time';

const read = (name) => readFileSync(join(PACKAGE_ROOT, name), 'utf8');
const interpolated = read('docker-compose.yml')
  .replace(/\$\{\w+:\?[^}]+\}/g, 'madeUp')
  .replaceAll('$$', '$');
const { services } = parse(interpolated, { merge: true });

test('Compose accepts the file, and refuses it without passwords', () => {
  const config = (env) =>
    spawnSync('docker-compose', ['config', '--quiet'], {
      cwd: PACKAGE_ROOT,
      env: { PATH: process.env.PATH, ...env },
      encoding: 'utf8',
    });

  expect(config({ POSTGRES_PASSWORD: 'madeUp', REDIS_PASSWORD: 'madeUp' })).toMatchObject({ status: 0, stderr: '' });
  expect(config({ POSTGRES_PASSWORD: '', REDIS_PASSWORD: '' }).stderr).toContain('set it in .env');
});

test('every service has a container and a health check, and only loopback ports are published', () => {
  expect(Object.keys(services)).toEqual(['postgres', 'redis', ...SERVICES]);
  expect(Object.values(services).filter(({ healthcheck }) => !healthcheck)).toEqual([]);
  expect(Object.values(services).flatMap(({ ports = [] }) => ports)).toEqual([
    '127.0.0.1:3001:3001',
    '127.0.0.1:3000:3000',
  ]);
  expect(read('Dockerfile')).toMatch(/^USER node$.*^ENTRYPOINT \["node", "dist\/bin\/fleet.js"\]$/ms);
});

describe("the file's commands and environment as plain processes, beside a second replica of every service", () => {
  const monitor = new FakeSite();
  let fleet, redis, containers, second, secondApi;

  const isHealthy = ({ service, env }) =>
    spawnSync('sh', ['-c', service.healthcheck.test[1]], { env: { PATH: process.env.PATH, ...env } }).status === 0;
  const groupsWith = (bot, length) => Promise.all(Array.from({ length }, () => fleet.group({ bots: [bot] })));
  const textsOf = (groups) => groups.flatMap(({ texts }) => texts);

  /** Only what a container has to itself is replaced: its network, its volume and its /tmp. */
  function contain(service, network, command = service.command) {
    const { REDIS_URL, HEALTH_FILE } = service.environment;
    const own = Object.entries(network).filter(([key]) => key in service.environment);
    const env = {
      ...service.environment,
      ...Object.fromEntries(own),
      REDIS_URL: REDIS_URL.replace('@redis:6379', `@127.0.0.1:${network.redisPort}`),
      HEALTH_FILE: HEALTH_FILE.replace('/tmp', mkdtempSync(join(fleet.home, 'data/tmp-'))),
    };
    return { service, command, env, running: fleet.spawn(command, env) };
  }

  beforeAll(async () => {
    const persona = 'You are brief.';
    fleet = await new TestFleet().prepare({
      bots: {
        'zao-stock': {},
        capped: { persona, env: { DAILY_BUDGET_USD: '0.50' } },
        watched: { persona, triggers: { approve_every_post: true } },
      },
      env: { LOG_LEVEL: 'debug', HEARTBEAT_URL: (await monitor.start()).put('/alive', '') },
    });
    const { FLEET_HOME, DATABASE_URL, REDIS_URL: _, PORT, GATEWAY_PORT, LEASE_MS: __, ...inVolume } = fleet.env;
    fleet.write('.env', withSettings('', inVolume));
    fleet.env = { DATABASE_URL, PORT };

    const redisPort = await freePort();
    const [program, ...flags] = services.redis.command;
    const cwd = join(fleet.home, 'data');
    mkdirSync(cwd);
    redis = spawn(program, [...flags, '--bind', '127.0.0.1', '--port', redisPort], { cwd, stdio: 'ignore' });

    const network = { FLEET_HOME, DATABASE_URL, PORT, GATEWAY_PORT, FLEET_HOST: '127.0.0.1', redisPort };
    containers = [...SERVICES, 'responder'].map((name) => contain(services[name], network));
    // One process holds the second replicas, because ten more would double this test's time.
    const ports = { PORT: await freePort(), GATEWAY_PORT: await freePort() };
    second = contain(services.admin, { ...network, ...ports }, ['up', ...SERVICES]);
    secondApi = request.agent(`http://127.0.0.1:${ports.PORT}`).auth(inVolume.ADMIN_TOKEN, { type: 'bearer' });
    await Promise.all([...containers, second].map(({ running }) => running.ready(240_000)));
    await fleet.dm('zao-stock').ask(OWNER, '/help');
  }, 300_000);

  afterAll(async () => {
    await Promise.all([fleet.close(), monitor.stop()]);
    if (redis.kill('SIGKILL')) await once(redis, 'exit');
  });

  test('they pass their health checks, are counted, and send the heartbeat', async () => {
    await until(() => containers.every(isHealthy), 'every health check to pass');
    const { body } = await fleet.api.get('/health');
    expect(SERVICES.map((name) => body.services[name].replicas)).toEqual(
      SERVICES.map((name) => (name === 'responder' ? 3 : 2)),
    );
    monitor.requests.length = 0;
    await fleet.runJobs('liveness.heartbeat');
    await until(() => monitor.requests.length > 0);
  });

  test('each conversation is answered once and in order, though the replicas share its stages', async () => {
    const words = ['slow', 'two', 'three', 'slow again', 'five'];
    fleet.model.on('reply', 'slow', ({ last }) => (last.includes('slow') ? sleep(200) : undefined));
    const groups = await groupsWith('zao-stock', 6);
    for (const word of words) for (const group of groups) group.say(person(), `@zao-stock ${word}`);
    await fleet.settled();

    for (const { texts } of groups) expect(texts).toEqual(words.map((word) => `You said: ${word}`));
    const stagesOf = ({ running }) => new Set(running.stderr.match(/(?<="queue":")(?:update|request|draft|send)/g));
    expect(stagesOf(second).size).toBe(4);
    expect(new Set(containers.flatMap((container) => [...stagesOf(container)])).size).toBe(4);
  });

  test("a member's limit holds across topics that are classified at once", async () => {
    const [member, forum] = [person(), await fleet.group({ bots: ['zao-stock'], forum: true })];
    for (let topic = 11; topic <= 20; topic++) forum.say(member, '@zao-stock again', { topic });
    await fleet.settled();

    expect(forum.texts.filter((text) => text === 'You said: again')).toHaveLength(3);
    expect(forum.texts).toHaveLength(4);
  });

  test('a cap holds, with one alert, when every replica spends at once', async () => {
    const threeCents = { input_tokens: 0, output_tokens: 3000 };
    fleet.model.on('reply', 'splurge', { content: [text('Here.')], usage: threeCents, delayMs: 50 });
    const groups = await groupsWith('capped', 24);
    for (const group of groups) group.say(person(), '@capped splurge');
    await fleet.settled();

    expect(fleet.model.about('splurge', 'reply')).toHaveLength(16);
    expect(textsOf(groups).filter((said) => said.includes('used up'))).toHaveLength(8);
    expect(fleet.dm('zao-stock').texts.filter((said) => /^capped.*its cap/.test(said))).toHaveLength(1);
  });

  test('scheduled posts go out once', async () => {
    const [group] = await groupsWith('zao-stock', 1);
    const { id: chatId } = await fleet.db.chat.findFirst({ where: { externalId: String(group.id) } });
    const times = { at: new Date(), until: new Date(Date.now() + HOUR_MS) };
    const slots = ['a', 'b', 'c', 'd'];
    await fleet.db.scheduledPost.createMany({
      data: slots.map((slot) => ({
        ...times,
        bot: 'zao-stock',
        chatId,
        subject: 'show',
        slot,
        content: { text: slot },
      })),
    });
    for (let round = 0; round < 2; round++) await fleet.runJobs('schedule.send');
    await fleet.settled();

    expect(group.texts).toEqual(slots);
  });

  test('an approval given at both admins and by a tap acts once', async () => {
    const [[group], inbox] = [await groupsWith('watched', 1), fleet.dm('zao-stock')];
    group.say(person(), '@watched is there parking?');
    const card = await inbox.waitFor('You said: is there parking?');
    const [{ id }] = (await secondApi.get('/api/approvals?status=pending')).body.items;
    const [toast, ...answers] = await Promise.all([
      inbox.tap(OWNER, card, 'Send'),
      ...[fleet.api, secondApi].map((api) => api.post(`/api/approvals/${id}/approve`)),
    ]);
    await fleet.settled();

    expect([toast === 'Approved.', ...answers.map(({ ok }) => ok)].filter(Boolean)).toHaveLength(1);
    expect(group.texts).toEqual(['You said: is there parking?']);
  });

  test('stopped replicas fail their own checks, the rest go on, and a missing service withholds the heartbeat', async () => {
    const stopped = [second, containers[SERVICES.indexOf('consolidator')]];
    expect(await Promise.all(stopped.map(({ running }) => running.stop()))).toEqual([0, 0]);
    const minutesAgo = new Date(Date.now() - 120_000);
    for (const { env } of stopped) utimesSync(env.HEALTH_FILE, minutesAgo, minutesAgo);
    await fleet.runJobs('liveness.heartbeat');
    monitor.requests.length = 0;
    await fleet.runJobs('liveness.heartbeat');

    expect([...containers, second].filter((container) => !isHealthy(container))).toEqual(stopped.toReversed());
    expect(monitor.requests).toEqual([]);
    expect((await fleet.dm('zao-stock').ask(OWNER, 'still there?')).text).toBe('You said: still there?');

    for (const replica of stopped) replica.running = await fleet.spawn(replica.command, replica.env).ready();
  });
});
