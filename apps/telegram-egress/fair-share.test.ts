import { OWNER, person, startFleet, until } from '#testkit';

let fleet;
beforeAll(async () => {
  fleet = await startFleet({ env: { SENDS_PER_GROUP_MINUTE: undefined, DAILY_BUDGET_USD: '100' } });
});
afterAll(() => fleet.close());

const isHeldBack = (group, count) => async () => {
  const { id } = await fleet.db.chat.findFirst({ where: { externalId: String(group.id) } });
  const lane = { startsWith: `zao-stock/${id}/`, contains: '/backlog/' };
  return (await fleet.db.work.count({ where: { lane } })) === count;
};

test.each(['/help', '/nothing@zaostock_bot'])('a flood of %s leaves half of the minute to others', async (text) => {
  const [group, noisy] = [await fleet.group(), person('Mal')];
  const flood = Array.from({ length: 20 }, () => group.say(noisy, text).message_id);
  // The answer to /allow was the first of the ten.
  await until(isHeldBack(group, 11));
  await until(() => group.messages.length === 9);
  expect(group.messages.map(({ replyTo }) => replyTo)).toEqual(flood.slice(0, 9));

  expect((await group.ask(person(), '@zao-stock where is the stage?')).text).toContain('where is the stage');
  for (let n = 0; n < 5; n++) await group.ask(OWNER, '/help');
  expect(group.messages.filter(({ replyTo }) => flood.includes(replyTo))).toHaveLength(9);
});

test("each part of a long reply counts, and a member's topics share one allowance", async () => {
  const [group, noisy] = [await fleet.group({ forum: true }), person('Mal')];
  fleet.model.on('reply', 'at length', ['a', 'b', 'c', 'd'].map((letter) => letter.repeat(3000)).join('\n\n'));
  for (const topic of [11, 12]) {
    group.say(noisy, `@zao-stock at length ${topic}`, { topic });
    await fleet.turn(`at length ${topic}`);
  }
  group.say(noisy, '@zao-stock at length 13', { topic: 13 });
  await until(() => group.messages.length === 9);
  expect((await group.ask(person(), '/help', { topic: 13 })).text).toContain('/help');
  expect(group.messages).toHaveLength(10);
  await until(isHeldBack(group, 1));
});
