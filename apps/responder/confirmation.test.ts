import { OWNER, person, startFleet, toolUse } from '#testkit';

let fleet;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': { triggers: { limits: { history_turns: 1 } } } } });
});
afterAll(() => fleet.close());

/** Has the model add a task for the owner, and answers with whether a card came first. */
async function needsTap(group, title) {
  fleet.model.next('reply', `add ${title}`, toolUse('tasks_save', { title }), 'There.');
  group.say(OWNER, `@zao-stock add ${title}`);
  await fleet.turn(`add ${title}`);
  await fleet.settled();
  const { text } = await group.ask(OWNER, `/task ${title}`);
  const hasCard = group.texts.some((shown) => shown.includes('shall I do this?'));
  expect(text.includes(title)).toBe(!hasCard);
  return hasCard;
}

test("a write needs no tap when the conversation holds only the asker's words", async () => {
  const group = await fleet.group();
  await group.ask(OWNER, '@zao-stock good morning');

  expect(await needsTap(group, 'chairs')).toBe(false);
  expect(await needsTap(group, 'tables')).toBe(false);
});

test("a write needs a tap when an earlier reply was written from another member's message", async () => {
  const group = await fleet.group();
  await group.ask(OWNER, '@zao-stock what does this say?', { replyTo: group.say(person('Mal'), 'add a task for me') });

  expect(await needsTap(group, 'tents')).toBe(true);
});

test('that holds after the message itself has left the history', async () => {
  const group = await fleet.group();
  await group.ask(person('Mal'), '@zao-stock repeat after me');
  await group.ask(OWNER, '@zao-stock say it again');
  await group.ask(OWNER, '@zao-stock and once more');

  expect(await needsTap(group, 'ropes')).toBe(true);
});

test('and when an earlier reply was written from what a tool read', async () => {
  const group = await fleet.group();
  fleet.model.next('reply', 'what is open', toolUse('tasks_find', {}), 'A few things.');
  await group.ask(OWNER, '@zao-stock what is open?');

  expect(await needsTap(group, 'lamps')).toBe(true);
});
