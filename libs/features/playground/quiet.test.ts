import { consolidate, OWNER, startFleet, toolUse } from '#testkit';

let fleet, owner;
beforeAll(async () => {
  fleet = await startFleet();
  owner = fleet.dm('zao-stock');
  await owner.ask(OWNER, '/help');
  fleet.model.on('structured', 'the lesson, from', { verdict: { confidence: 1, contradicts: [], repeats: [] } });
});
afterAll(() => fleet.close());

async function say(text, seat = {}) {
  await fleet.api
    .post('/api/playground/zao-stock/messages')
    .send({ room: 'team', ...seat, text })
    .expect(200);
  await fleet.settled();
}

test("an answer in the playground raises no correction card in the owner's Telegram chat", async () => {
  await say('/budget add Harbor Bank; 5000; pledge');
  fleet.model.next('reply', 'who pledged?', toolUse('budget_find', {}), 'Harbor gave $5,000.');
  await say('who pledged?');
  expect((await fleet.turn('who pledged?')).reply).toBe('Harbor gave $5,000.');
  await say('/budget set 1 amount: 6000');

  expect(owner.texts.slice(1)).toEqual([]);
});

test('nor does a contribution raise an alert there', async () => {
  await say('/contribute fact: The gate is green', { room: 'group', as: 'member' });

  expect(await fleet.db.entry.count({ where: { status: 'pending' } })).toBe(1);
  expect(owner.texts.slice(1)).toEqual([]);
});

test('nor do insights, even when they contradict each other', async () => {
  await say('/remember The stage faces the river');
  await consolidate(fleet);
  fleet.model.on('structured', 'does not face', { verdict: { confidence: 1, contradicts: [1], repeats: [] } });
  await say('/remember The stage does not face the river');

  expect(await consolidate(fleet)).toMatchObject({ disputes: 1 });
  expect(owner.texts.slice(1)).toEqual([]);
});
