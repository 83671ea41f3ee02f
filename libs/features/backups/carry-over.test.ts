import { join } from 'node:path';
import { OWNER, person, startFleet, tablesHolding, until } from '#testkit';

const [ADA, BEN, CY] = [person('Ada'), person('Ben'), person('Cy')];

let fleet, group, file, spent, card, oldButton;
const spend = async () => (await fleet.api.get('/api/spend')).body;
const paidCalls = () => fleet.db.modelCall.count();

async function restore(...flags) {
  await Promise.all([fleet.stop(), fleet.leaveDatabase()]);
  const { stdout, stderr } = await fleet.cli(['restore', file, '--force', ...flags]);
  expect(stderr).toBe('');
  await fleet.up();
  await group.ask(OWNER, '/resume');
  return stdout;
}

async function loseDatabase() {
  await fleet.stop();
  await fleet.db.$executeRawUnsafe('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
}

/** A fleet that went on after its backup was taken. */
async function arrange() {
  fleet = await startFleet();
  file = join(fleet.home, 'backups/then.fleet-backup');
  group = await fleet.group();
  await fleet.dm('zao-stock').ask(OWNER, '/help');
  await group.ask(ADA, '@zao-stock my zebrafish secret');
  await fleet.db.grant.create({ data: { userId: String(BEN.id), role: 'steward', bot: '', name: 'Ben' } });
  await group.ask(OWNER, '/contribute The quince jam is sold at noon');
  await group.ask(CY, '/contribute The plum jam is sold at dusk');
  await fleet.db.author.updateMany({ where: { userId: String(CY.id) }, data: { tokenHash: 'made up' } });
  await fleet.db.botState.updateMany({ data: { supervised: true } });
  fleet.model.next('reply', 'any news', 'Only once.');
  group.say(BEN, '@zao-stock any news?');
  card = await until(() => fleet.db.approval.findFirst({ where: { kind: 'post' } }), 'the card');
  await fleet.db.botState.updateMany({ data: { supervised: false } });
  await fleet.settled();
  [oldButton] = (await fleet.dm('zao-stock').waitFor('wants to post')).buttons;
  await fleet.cli(['backup', file]);

  await fleet.api.post(`/api/approvals/${card.id}/approve`).send({ revision: 1 }).expect(200);
  await group.waitFor('Only once.');
  await group.ask(ADA, '/forget yes');
  await fleet.db.grant.deleteMany();
  await group.ask(OWNER, '/curate retract 1');
  await group.ask(OWNER, '/curate revoke #2');
  await group.ask(OWNER, '@zao-stock one more paid question');
  await fleet.settled();
  spent = (await spend()).month.spentUsd;
}

describe('with the database in place', () => {
  beforeAll(arrange, 180_000);
  afterAll(() => fleet.close());

  test('a restore over the same fleet keeps its spend, erasures, decisions and revocations', async () => {
    expect(await restore()).toContain('were carried over');

    expect(await spend()).toMatchObject({ isUnknown: false, month: { spentUsd: spent, heldUsd: 0 } });
    expect(await tablesHolding(fleet, 'zebrafish')).toEqual([]);
    expect(await fleet.db.grant.count()).toBe(0);
    expect((await fleet.db.entry.findMany({ orderBy: { id: 'asc' } })).map(({ status }) => status)).toEqual([
      'retracted',
      'rejected',
    ]);
    expect((await fleet.api.get('/api/knowledge?q=quince')).body.items).toEqual([]);
    expect(await fleet.db.author.findUnique({ where: { userId: String(CY.id) } })).toMatchObject({
      tokenHash: null,
      revokedAt: expect.anything(),
    });
    await fleet.api.post(`/api/approvals/${card.id}/approve`).send({ revision: 1 }).expect(409);
    await fleet.settled();
    expect(group.texts.filter((text) => text === 'Only once.')).toHaveLength(1);
  }, 180_000);
});

describe('with the database lost', () => {
  beforeAll(arrange, 180_000);
  beforeEach(loseDatabase);
  afterAll(() => fleet.close());

  test('erasures come from the home, and no call is paid until the spend is stated', async () => {
    expect(await restore()).toMatch(/may have come back.*\/spend set/s);
    const calls = await paidCalls();

    expect(await tablesHolding(fleet, 'zebrafish')).toEqual([]);
    expect((await group.ask(person(), '@zao-stock hello?')).text).toContain('/spend set');
    expect((await group.ask(person(), '/spend set 0')).text).toContain('Only the owner');
    expect((await group.ask(OWNER, '/spend set 1,5')).text).toContain('in dollars');
    expect(await paidCalls()).toBe(calls);

    await restore();
    expect((await spend()).isUnknown).toBe(true);
    expect((await group.ask(OWNER, '/spend set $1,250')).text).toMatch(/1,?250/);
    expect((await group.ask(person(), '@zao-stock hello now?')).text).toContain("month's budget is used up");
    expect((await fleet.api.put('/api/spend').send({ usd: 12.5 })).body.unseenTodayUsd).toBeGreaterThan(12);
    expect((await group.ask(person(), '@zao-stock hello today?')).text).toContain('budget for today is used up');
    await group.ask(OWNER, '/spend set 12.50 today $0.40');
    await group.ask(person(), '@zao-stock hello again?');
    expect(await fleet.turn('hello again')).toMatchObject({ outcome: 'answered' });
  }, 240_000);

  test('a card that was open says so, and only a fresh look decides it', async () => {
    await restore('--spent', '0');
    const dm = fleet.dm('zao-stock');
    const shown = dm.messages.find(({ text }) => text.includes('wants to post'));
    const approve = (body) => fleet.api.post(`/api/approvals/${card.id}/approve`).send(body);

    for (const stale of [{}, { revision: 1 }, { revision: 2 }]) await approve(stale).expect(409);
    await until(() => shown.text.includes('may have been decided since'), 'the warning');
    await dm.tap(OWNER, shown, oldButton);
    await fleet.settled();
    const { items } = (await fleet.api.get('/api/approvals?status=pending&kind=post')).body;
    expect(items).toMatchObject([{ id: card.id, summary: expect.stringContaining('may have been decided since') }]);
    expect(group.texts.filter((text) => text === 'Only once.')).toHaveLength(1);

    expect(await dm.tap(OWNER, shown, 'Discard')).toBe('Rejected.');
  }, 180_000);

  test('--spent states it at once', async () => {
    expect((await fleet.cli(['restore', file, '--spent', 'lots'])).stderr).toContain('in dollars');
    await restore('--spent', '7.25');

    expect(await spend()).toMatchObject({ isUnknown: false, month: { spentUsd: 7.25 } });
  }, 180_000);
});
