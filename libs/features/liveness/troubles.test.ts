import { startFleet, until } from '#testkit';

let fleet, inbox;
beforeAll(async () => {
  fleet = await startFleet();
  inbox = fleet.dm('zao-stock');
});
afterAll(() => fleet.close());

const troubles = async () => (await fleet.api.get('/health').expect(200)).body.troubles.map(({ kind }) => kind);
const recurring = (job) => ({ key: `every:${job}` });
const isWaiting = (job) =>
  fleet.db.work.count({ where: { ...recurring(job), status: 'ready', stalls: 0, dueAt: { gt: new Date() } } });

test('a recurring job whose holder died ten times comes back at its next time, with an alert', async () => {
  await until(() => isWaiting('upkeep.prune'));
  await fleet.db.work.update({ where: recurring('upkeep.prune'), data: { stalls: 10 } });
  await fleet.runJobs('upkeep.prune');
  await inbox.waitFor('upkeep.prune failed');
  expect(await isWaiting('upkeep.prune')).toBe(1);
});

test('so does one that an earlier release set aside', async () => {
  await fleet.stop();
  await fleet.db.work.update({ where: recurring('schedule.prune'), data: { status: 'failed', stalls: 10 } });
  await fleet.up();
  await inbox.waitFor('schedule.prune failed');
  expect(await isWaiting('schedule.prune')).toBe(1);
});

test('when Postgres cannot write, the owner is told without it', async () => {
  await fleet.db.$executeRaw`
    CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN RAISE disk_full USING MESSAGE = ''No space left on device''; END'`;
  await fleet.db.$executeRaw`CREATE TRIGGER no_space BEFORE INSERT OR UPDATE ON "Work" EXECUTE FUNCTION no_space()`;
  expect((await inbox.waitFor('Postgres cannot write')).text).toContain('No space left');
  expect(await troubles()).toEqual(['database_not_writing']);
  await fleet.db.$executeRaw`DROP FUNCTION no_space CASCADE`;
  await until(async () => (await troubles()).length === 0);
});

test('the owner is warned before the disk is full', async () => {
  await fleet.stop();
  await fleet.up([], { DISK_WARNING_MB: String(2 ** 40) });
  await inbox.waitFor('nearly full');
  expect(await troubles()).toEqual(['disk_low']);
  await fleet.restart();
});
