import { OWNER, person, startFleet } from '#testkit';

let fleet;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': { triggers: { approve_every_post: true } }, zoe: {} } });
});
afterAll(() => fleet.close());

test("a supervised bot's reply goes out once the owner taps Send, and the card says so", async () => {
  const group = await fleet.group({ bots: ['zao-stock'] });
  const inbox = fleet.dm('zoe');
  group.say(person(), '@zao-stock is there parking?');
  const card = await inbox.waitFor('You said: is there parking?');
  expect(group.texts).toEqual([]);

  expect(await inbox.tap(OWNER, card, 'Send')).toBe('Approved.');
  await fleet.settled();

  expect(group.texts).toEqual(['You said: is there parking?']);
  expect(card.text).toContain('Approved by Olive. It was posted.');
  expect(card.buttons).toEqual([]);
});
