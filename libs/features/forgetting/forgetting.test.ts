import { consolidate, OWNER, person, startFleet, tablesHolding as search, teach, toolUse, until } from '#testkit';
import { DAY_MS } from '#time';

const [ADA, BEN, CY] = [person('Ada'), person('Ben'), person('Cy')];

let fleet;
beforeAll(async () => {
  const triggers = { limits: { replies: { max: 100 } }, breaker: { rejections: 1 } };
  fleet = await startFleet({ bots: { 'zao-stock': { env: { EDITORS: `${ADA.id},${CY.id}` }, triggers } } });
  await fleet.dm('zao-stock').ask(OWNER, '/help');
  fleet.model.on('structured', '', { verdict: { confidence: 1 } });
});
afterAll(() => fleet.close());

async function tablesHolding(word) {
  await fleet.settled();
  return search(fleet, word);
}

test('conversations are deleted after 90 days, and what was learned from them stays', async () => {
  const group = await fleet.group();
  await group.ask(BEN, '@zao-stock about the walrus');
  await teach(fleet, group, CY, 'Seals are welcome');
  await consolidate(fleet);
  await teach(fleet, group, BEN, 'Ben likes the walrus');
  expect(await tablesHolding('walrus')).toEqual(['Candidate', 'ModelCall', 'Post', 'Turn']);
  // The nightly consolidation would turn that last lesson into an insight, which stays.
  await fleet.db.work.delete({ where: { key: 'every:insights.nightly' } });

  await fleet.advance(89 * DAY_MS);
  expect(await tablesHolding('walrus')).toEqual(['Candidate', 'Post', 'Turn']);
  await fleet.advance(2 * DAY_MS);
  expect(await tablesHolding('walrus')).toEqual([]);
  const [insight] = (await fleet.api.get('/api/insights?q=Seals')).body.items;
  expect((await fleet.api.get(`/api/insights/${insight.id}/sources`)).body.items).toMatchObject([{ said: null }]);
});

test("/forget leaves a member's words in no table, and other people's as they were", async () => {
  const group = await fleet.group();
  await group.ask(BEN, '@zao-stock about the otter');
  await teach(fleet, group, ADA, 'Every narwhal gets a ticket');
  await teach(fleet, group, ADA, 'Rakes are in the narwhal shed');
  await teach(fleet, group, BEN, 'Rakes are in the shed');
  await teach(fleet, await fleet.group({ team: true }), ADA, 'Ada likes the narwhal');
  await consolidate(fleet);
  await teach(fleet, group, ADA, 'A narwhal would make a fine mascot');

  fleet.model.next('reply', 'narwhal job', toolUse('tasks_save', { title: 'Feed the narwhal' }), 'Please tap.');
  group.say(ADA, '@zao-stock add a narwhal job');
  group.say(ADA, '/task add Wash the narwhal');
  await fleet.settled();
  await fleet.db.recordRow.deleteMany({ where: { collection: 'tasks' } });
  fleet.model.on('tone', 'narwhal rudely', { verdict: { score: 1 } });
  fleet.model.on('reply', 'narwhal rudely', 'Silly narwhal.');
  group.say(ADA, '@zao-stock say narwhal rudely');
  const { id: turnId } = await fleet.turn('narwhal rudely');
  await fleet.db.work.create({
    data: { queue: 'draft', message: 'narwhal', status: 'failed', turnId, leaseUntil: new Date() },
  });
  expect(await tablesHolding('narwhal')).toEqual(
    'Approval Candidate Insight ModelCall Post Receipt Rejection Turn Work'.split(' '),
  );

  const dm = fleet.dm('zao-stock', ADA);
  expect((await dm.ask(ADA, '/forget the last thing')).text).toContain('send it alone');
  expect((await dm.ask(ADA, '/forget yes')).text).toContain('7 messages of yours and 2 insights');

  expect(await tablesHolding('narwhal')).toEqual([]);
  await until(() => group.texts.includes('This has been forgotten.'), 'the card to be emptied');
  expect(await fleet.db.turn.count({ where: { userId: String(ADA.id) } })).toBe(0);
  expect(await tablesHolding('otter')).toContain('Turn');
  expect(
    await fleet.db.insight.findMany({
      where: { text: { notIn: ['Seals are welcome', 'Ben likes the walrus'] } },
      include: { sources: true },
    }),
  ).toMatchObject([
    {
      text: 'Rakes are in the shed',
      basis: 'members',
      chatId: expect.any(Number),
      sources: [{ userId: String(BEN.id) }],
    },
  ]);
  await fleet.api.post('/api/bots/zao-stock/resume').expect(200);
});

test('/forget also ends a reply that is being written elsewhere', async () => {
  const [group, member] = [await fleet.group(), person()];

  let release;
  fleet.model.on('reply', 'quokka', () => new Promise((resolve) => (release = resolve)));
  group.say(member, '@zao-stock about my quokka');
  await until(() => release, 'the reply to be asked for');
  await fleet.dm('zao-stock', member).ask(member, '/forget yes');
  release('Your quokka is fine.');
  await until(async () => (await fleet.db.modelCall.count({ where: { status: 'held' } })) === 0, 'the call to end');
  await fleet.runJobs('forgetting.expire');

  expect(await tablesHolding('quokka')).toEqual([]);
  expect(group.texts).toEqual([]);
});
