import { FakeBonfire, OWNER, startFleet, until } from '#testkit';

test('the owner hears once of a job that an outage has held up for long, and the job still runs', async () => {
  const bonfire = new FakeBonfire();
  await bonfire.start();
  const fleet = await startFleet({ env: bonfire.env });
  try {
    const dm = fleet.dm('zao-stock');
    const alerts = async () => {
      await fleet.runJobs('deliveries.watch');
      await dm.ask(OWNER, '/help');
      return dm.texts.filter((text) => text.includes('has been waiting'));
    };
    await bonfire.stop();
    await dm.ask(OWNER, '/contribute The quince jam is sold at noon');
    const where = { delayedAt: { not: null } };
    await until(() => fleet.db.work.count({ where }), 'the delay');
    expect(await alerts()).toEqual([]);

    await fleet.advance(11 * 60_000);
    await alerts();
    expect(await alerts()).toEqual([expect.stringContaining('Bonfire')]);
    await bonfire.start();
    await until(() => bonfire.about('quince').length === 1, 'the write');
  } finally {
    await Promise.all([fleet.close(), bonfire.stop()]);
  }
}, 120_000);
