import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { readEnvFile } from '#config';
import { newId } from '#db';
import { FakeSite, OWNER, person, rss, scoreAsWritten, startFleet, TestFleet, until } from '#testkit';
import { backUp } from './backup.js';
import { restore } from './restore.js';

const AWKWARD = 'tab\t"quote" \\N back\\slash\nnew line \u2028 Привет 🎺 {a,b} NULL';

const site = new FakeSite();
const story = (title) => ({ title, link: `https://news.example/${title}`, description: 'zao-stock=0.8' });

let old, moved, group, file, rowsBefore, stuck;
const soon = (ms) => new Date(Date.now() + ms);
const inMoved = () => ({ FLEET_HOME: moved.home, DATABASE_URL: undefined, REDIS_URL: undefined });

/** The tables that neither a running fleet nor a restore changes by itself. */
async function contents({ db }) {
  const restless = [
    'Work',
    'BotState',
    'Post',
    'Turn',
    'Approval',
    'ApprovalEvent',
    'PortalKey',
    '_prisma_migrations',
    'Feed',
    'FeedItem',
    'FeedMark',
  ];
  const tables = await db.$queryRaw`SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public'`;
  const read = async ({ name }) => [name, await db.$queryRawUnsafe(`SELECT t::text FROM "${name}" t ORDER BY 1`)];
  return Object.fromEntries(await Promise.all(tables.filter(({ name }) => !restless.includes(name)).map(read)));
}

beforeAll(async () => {
  const files = {
    'bots/garden/persona.md': 'You talk of tomatoes.',
    'keys/app.pem': 'made up',
    'checkouts/1/a.ts': '',
  };
  old = await startFleet({ files, env: { BACKUPS_KEPT: '7' } });
  old.write('.env', `# Ours\nDATABASE_URL=${old.env.DATABASE_URL}\nDAILY_BUDGET_USD=4\nMONTHLY_BUDGET_USD=90\n`);
  moved = await new TestFleet().prepare({ bots: {}, embedded: true, files: { '.env': 'DAILY_BUDGET_USD=5\n' } });
  symlinkSync('..', join(old.home, 'keys/loop'));
  file = join(old.home, 'moving.fleet-backup');
  group = await old.group();
  await group.ask(person('Priya'), '@zao-stock the theme is lanterns');
  await group.ask(OWNER, '/announce');
  old.model.on('structured', 'You sort news', scoreAsWritten);
  await old.api
    .post('/api/feeds')
    .send({ url: (await site.start()).put('/feed', rss([story('Old')])) })
    .expect(200);
  await old.settled();
});
afterAll(async () => {
  await old.stop();
  await Promise.all([moved.close(), old.close(), site.stop()]);
});

/** A backup is taken beside the running fleet, and a restore beside it is refused. */
async function expectBackupBesideTheFleet() {
  const { db } = old;
  const { id: chatId } = await db.chat.findFirst({ where: { kind: 'group' } });
  const later = soon(3_600_000);
  const place = { bot: 'zao-stock', chatId, topic: 0 };
  await db.grant.createMany({
    data: Array.from({ length: 1200 }, (_, n) => ({ userId: `${n}`, role: 'user', bot: '', name: AWKWARD })),
  });
  await db.receipt.create({ data: { key: 'awkward', answer: { AWKWARD, nothing: null } } });
  await db.budget.create({ data: { scope: 'large', spent: 2n ** 62n + 1n } });

  // Work that another replica holds at this moment, and goes on to finish.
  const held = { status: 'leased', leaseUntil: later };
  const post = { ...place, id: newId(), content: { text: 'On its way' } };
  await db.post.create({ data: { ...post, status: 'queued' } });
  await db.work.create({ data: { ...held, queue: 'send', message: { post } } });
  const job = { job: 'upkeep.prune', payload: {} };
  await db.work.create({ data: { ...held, queue: 'jobs.responder', key: 'under way', message: job } });
  await db.work.update({ where: { key: 'every:backups.nightly' }, data: held });
  const approval = { id: newId(), kind: 'post', bot: 'zao-stock', payload: {}, title: 'Merge', body: '' };
  await db.approval.create({ data: { ...approval, status: 'approved' } });
  await db.botState.update({ where: { name: 'zao-stock' }, data: { status: 'paused' } });
  const planned = { ...place, subject: 'show', until: soon(7_200_000) };
  await db.scheduledPost.create({ data: { ...planned, slot: 'missed', at: soon(0), content: { text: 'Missed' } } });
  await db.scheduledPost.create({ data: { ...planned, slot: 'ahead', at: later, content: { text: 'Ahead' } } });
  stuck = { post, approval };
  rowsBefore = await contents(old);

  const backup = await old.cli(['backup', file, '--json']);
  const refusals = await Promise.all([
    old.cli(['backup', file]),
    old.cli(['restore', file, '--force']),
    old.cli(['restore', file, '--force'], { FLEET_HOME: join(old.home, 'data/other') }),
  ]);

  expect(JSON.parse(backup.stdout)).toMatchObject({ path: file, leftOut: [] });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(refusals.map(({ stderr }) => stderr).join('')).toMatch(/exists.*already running.*running on that database/s);
}

/** Data is replaced only by force, and a damaged backup changes nothing even then. */
async function expectBadRestoresRefused() {
  await Promise.all([old.stop(), old.leaveDatabase()]);
  const bytes = readFileSync(file);
  const text = gunzipSync(bytes).toString();
  const attempts = [
    [bytes.subarray(0, -20), 'no whole backup'],
    [gzipSync(text.replace('{"kind":"end"}\n', '')), 'cut short'],
    [gzipSync(text.replace('keys/app.pem', '../app.pem')), 'format is unknown'],
    [gzipSync(text.replace('_core"', '_future"')), 'Upgrade zao-fleet'],
  ];

  expect((await old.cli(['restore', file])).stderr).toContain('--force');
  for (const [content, advice] of attempts) {
    const path = old.write('data/damaged', content);
    await expect(restore(path, old.env.DATABASE_URL, old.home, { force: true })).rejects.toThrow(advice);
  }
  expect(await contents(old)).toEqual(rowsBefore);
}

/** A restore carries every row and file to an embedded home, which starts paused. */
async function expectWholeRestore() {
  // What the old fleet would have announced after the backup.
  site.put('/feed', rss([story('Since'), story('Old')]));
  // A fleet that has only been opened holds nobody's data.
  await old.cli(['token'], inMoved());
  const { stdout, stderr } = await old.cli(['restore', file, '--json', '--spent', '0'], inMoved());
  expect(stderr).toBe('');
  expect(JSON.parse(stdout).heldBack).toBe(3);
  await old.up([], inMoved());

  // Stating the spend opens empty budgets for each bot's day, and for coding and research.
  await moved.db.budget.deleteMany({ where: { spent: 0, held: 0 } });
  expect(await contents(moved)).toEqual(rowsBefore);
  expect(readEnvFile(join(moved.home, '.env'))).toEqual({ DAILY_BUDGET_USD: '5', MONTHLY_BUDGET_USD: '90' });
  expect(readFileSync(join(moved.home, 'keys/app.pem'), 'utf8')).toBe('made up');
  expect(['checkouts', 'keys/loop'].filter((path) => existsSync(join(moved.home, path)))).toEqual([]);
  expect(statSync(join(moved.home, 'bots/zao-stock/.env')).mode & 0o777).toBe(0o600);
  expect(await moved.db.botState.findMany({ where: { status: { not: 'paused' } } })).toEqual([]);
}

/** Once resumed, the fleet remembers the conversation, keeps its future, and repeats nothing. */
async function expectNoRepeatsOnResume() {
  const { db } = moved;
  await group.ask(OWNER, '/resume');
  await group.ask(OWNER, '/resume research');
  await group.ask(person(), '@zao-stock what is the theme?');
  await moved.advanceTo((await db.scheduledPost.findFirst({ where: { slot: 'ahead' } })).at);
  await moved.runJobs('schedule.send');
  await group.waitFor('Ahead');
  await moved.runJobs('feeds.tick');
  await moved.settled();
  site.put('/feed', rss([story('Fresh'), story('Since'), story('Old')]));
  await moved.runJobs('feeds.tick');
  await group.waitFor('[HEADS UP] Fresh');
  await until(async () => (await db.work.findUnique({ where: { key: 'every:backups.nightly' } })).dueAt > moved.now());

  expect(old.model.about('what is the theme?', 'reply')[0].json).toContain('the theme is lanterns');
  expect(group.texts.join()).not.toMatch(/Missed|On its way|Since/);
  expect(existsSync(join(moved.home, 'backups'))).toBe(false);
  expect((await db.post.findUnique({ where: { id: stuck.post.id } })).status).toBe('unknown');
  expect((await db.approval.findUnique({ where: { id: stuck.approval.id } })).status).toBe('failed');
  expect((await db.work.findUnique({ where: { key: 'under way' } })).status).toBe('failed');

  await old.api.post(`/api/posts/${stuck.post.id}/resend`).expect(200);
  await group.waitFor('On its way');
}

test('a fleet moves to a new home by a backup, whole and with nothing repeated', async () => {
  await expectBackupBesideTheFleet();
  await expectBadRestoresRefused();
  await expectWholeRestore();
  await expectNoRepeatsOnResume();
}, 240_000);

describe('a fleet that stays', () => {
  let fleet;
  beforeAll(async () => {
    fleet = await startFleet({ env: { BACKUPS_KEPT: '7' } });
  });
  afterAll(() => fleet.close());

  test('the nights keep a week of backups, and leave other files alone', async () => {
    for (let day = 1; day <= 8; day++) fleet.write(`backups/nightly-2020-01-0${day}.fleet-backup`, '');
    fleet.write('backups/2019-by-hand.fleet-backup', '');
    await fleet.runJobs('backups.nightly');

    const names = readdirSync(join(fleet.home, 'backups')).toSorted();
    expect(names).toHaveLength(8);
    expect(names.slice(0, 2)).toEqual(['2019-by-hand.fleet-backup', 'nightly-2020-01-03.fleet-backup']);
    expect(gunzipSync(readFileSync(join(fleet.home, 'backups', names[7]))).toString()).toContain('"table":"Persona"');
  });

  test('two runs that write the same backup at once both end well', async () => {
    const path = join(fleet.home, 'data/twice.fleet-backup');
    await Promise.all([backUp(fleet.db, fleet.home, path), backUp(fleet.db, fleet.home, path)]);

    expect(gunzipSync(readFileSync(path)).toString()).toMatch(/{"kind":"end"}\n$/);
  });
});
