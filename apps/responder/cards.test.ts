import { DateTime } from 'luxon';
import { OWNER, person, startFleet, toolUse } from '#testkit';
import { HOUR_MS } from '#time';

let fleet, group;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': { triggers: { skills: ['board', 'sprints', 'stock'] } } } });
});
beforeEach(async () => {
  group = await fleet.group({ team: true });
  await group.ask(person(), '@zao-stock these words make every write need a tap');
});
afterAll(() => fleet.close());

const add = async (task) => Number(/#(\d+)/.exec((await group.ask(OWNER, `/add ${task}`)).text)[1]);
const lookUp = async (words) => (await group.ask(OWNER, `/task ${words}`)).text;

/** Has the model make these calls, one a round. Answers with the cards, and with what the model was told last. */
async function request(...calls) {
  const words = `request number ${fleet.model.requests.length}`;
  fleet.model.next('reply', words, ...calls.map(([tool, input]) => toolUse(tool, input)), 'Have a look.');
  group.say(OWNER, `@zao-stock ${words}`);
  await group.waitFor('Have a look.');
  await fleet.settled();
  const cards = group.messages.filter(({ buttons }) => buttons.length > 0);
  return {
    cards,
    told: fleet.model.about(words, 'reply').at(-1).last,
    judged: fleet.model.about(words, 'tone').at(-1).json,
  };
}

async function confirm(card) {
  await group.tap(OWNER, card, 'Do it');
  await fleet.settled();
}

test('several changes make one card, which shows each record as it is and as it will be', async () => {
  const [posters, ice] = [await add('Hang posters; owner: Wren'), await add('Order ice; due: 2031-10-03')];
  const { cards, judged } = await request(
    ['tasks_save', { id: posters, owner: 'Theo' }],
    ['tasks_save', { id: posters, due: '2031-10-01' }],
    ['tasks_remove', { id: ice }],
    ['budget_save', { name: 'Stage', amount: '8200', kind: 'commitment' }],
  );

  expect(cards).toHaveLength(1);
  expect(cards[0].text).toContain(`Change task #${posters}\nTitle: Hang posters\nOwner: Wren → Theo`);
  expect(cards[0].text).toContain('Due: (none) → Wed, Oct 1, 2031');
  expect(cards[0].text).toContain(`Remove task #${ice} for good\nTitle: Order ice\nDue: Fri, Oct 3, 2031`);
  expect(cards[0].text).toContain('Amount: $8,200');
  expect(judged).toContain('Amount: $8,200');
  expect(await lookUp('posters')).toContain('Wren');

  await confirm(cards[0]);
  expect(await lookUp('posters')).toMatch(/Theo.*Oct 1/);
  expect(await lookUp('Order ice')).toContain('No task');
});

test.each([
  [['tasks_save', { title: 'Rope', due: 'whenever suits' }], 'due: '],
  [['tasks_remove', { id: 9999 }], 'There is no task #9999'],
  [['tasks_save', { title: 'Rope', sprint: 99 }], 'There is no sprint #99'],
  [['budget_save', { amount: '5', kind: 'pledge' }], 'name is missing'],
])('bad input goes back to the model, and makes no card: %j', async (call, reason) => {
  expect(await request(call)).toMatchObject({ cards: [], told: expect.stringContaining(reason) });
});

test('a record that changed meanwhile is kept, and nothing on the card is done', async () => {
  const id = await add('Book toilets; owner: Wren');
  const { cards } = await request(['tasks_save', { title: 'Sweep up' }], ['tasks_save', { id, owner: 'Theo' }]);
  await group.ask(OWNER, `/task set ${id} owner: Priya`);
  await confirm(cards[0]);

  await group.waitFor('has changed since');
  expect(await lookUp('toilets')).toContain('Priya');
  expect(await lookUp('Sweep')).toContain('No task');
});

test("a task's sprint is shown by its name", async () => {
  const id = await add('Print badges');
  const sprint = /#(\d+)/.exec((await group.ask(OWNER, '/sprint new Launch')).text)[1];
  const { cards } = await request(['tasks_save', { id, sprint }]);

  expect(cards[0].text).toContain(`Sprint: (none) → Launch (#${sprint})`);
});

test('a relative date is fixed when the card is shown', async () => {
  const evening = DateTime.fromMillis(fleet.now(), { zone: 'America/New_York' }).plus({ days: 1 });
  await fleet.advanceTo(evening.set({ hour: 23, minute: 45 }).toJSDate());
  group = await fleet.group();
  await group.ask(person(), '@zao-stock late words');
  const { cards } = await request(['tasks_save', { title: 'Lock up', due: 'tomorrow' }]);
  const shown = /Due: (.*)/.exec(cards[0].text)[1];
  await fleet.advance(HOUR_MS / 2);
  await confirm(cards[0]);

  expect(await lookUp('Lock up')).toContain(shown);
});

test("the owner's fact is shown in words, and is added only by the tap", async () => {
  const { cards } = await request(['knowledge_remember', { body: 'Dogs are welcome' }]);
  expect(cards[0].text).toContain('Add this fact to the knowledge graph\nDogs are welcome');
  expect(await fleet.db.entry.count()).toBe(0);
  await confirm(cards[0]);
  expect(await fleet.db.entry.count()).toBe(1);
});

test('a card that release 0.1.0 left waiting still works', async () => {
  const { cards } = await request(['tasks_save', { title: 'Newer' }]);
  const { id, payload } = await fleet.db.approval.findFirst({ orderBy: { id: 'desc' } });
  const stored = { operation: 'tasks.save', input: { title: 'From before' }, update: payload.update };
  await fleet.db.approval.update({ where: { id }, data: { payload: stored } });
  await confirm(cards[0]);
  expect(await lookUp('From before')).toContain('From before');
});
