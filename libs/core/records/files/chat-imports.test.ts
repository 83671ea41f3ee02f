import { OWNER, person, recordsOf, startFleet } from '#testkit';

const editor = person();
let fleet, budget, tasks;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': { env: { EDITORS: String(editor.id) } } } });
  [budget, tasks] = ['budget', 'tasks'].map((name) => recordsOf(fleet, `zao-stock/${name}`));
});
afterAll(() => fleet.close());
beforeEach(() => Promise.all([budget.clear(), tasks.clear()]));

const withFile = (name, content) => ({ extra: { document: fleet.telegram.document(name, Buffer.from(content)) } });
const labels = ({ buttons }) => buttons.map(({ text }) => text);

/** Taps a button, and answers with the post that follows. */
async function choose(chat, card, label, words) {
  await chat.tap(editor, card, label);
  return chat.waitFor(words);
}

test('an editor sends a sheet, answers its questions, imports it and undoes that, with no model', async () => {
  const team = await fleet.group({ bots: ['zao-stock'], team: true });
  const which = await team.ask(
    editor,
    '@zao-stock',
    withFile('plan.csv', 'Item,Cost,Due\nTents,1200,3/4/2031\nTotal,1200,'),
  );
  expect(labels(which)).toEqual(expect.arrayContaining(['tasks', 'budget', 'contacts']));

  const kind = await choose(team, which, 'budget', 'No column holds the kind');
  const order = await choose(team, kind, 'commitment', 'day or the month first');
  const card = await choose(team, order, 'day first', 'Row 2: $1,200 commitment · Tents · due Thu, Apr 3, 2031');
  expect(card.text).toContain('Row 3: It is a total');
  expect(await team.tap(person(), card, 'Import')).toBe("Only this bot's editors can do that.");
  expect(await budget.rows()).toEqual([]);

  const done = await choose(team, card, 'Import', 'Imported into zao-stock/budget: 1 added');
  expect(await team.tap(editor, card, 'Import')).toContain('already imported');
  expect(await budget.rows()).toMatchObject([{ name: 'Tents', due: '2031-04-03' }]);
  await choose(team, done, 'Undo', '1 removed');
  expect(await budget.rows()).toEqual([]);
  expect(fleet.model.requests).toEqual([]);
});

test('an ordinary group sees no preview of a private collection, and no value of an unknown column', async () => {
  const group = await fleet.group({ bots: ['zao-stock'] });
  const money = withFile('budget.csv', 'Name,Amount,Kind\nTents,1200,Expense');
  expect((await group.ask(editor, '/import', money)).text).toBe('That is for the team group only.');
  const which = await group.ask(editor, '/import', withFile('plan.csv', 'Name\nTents'));
  expect(labels(which)).not.toContain('budget');

  const file = group.say(editor, 'here it is', withFile('plan.csv', 'Task,Wer,Phone\nIce,Wren,555 0142'));
  const card = await group.ask(editor, '/import tasks; Wer = owner', { replyTo: file });
  expect(card.text).toContain('Row 2: Ice · Wren');
  expect(card.text).toContain('Left out: "Phone"');
  expect(card.text).not.toContain('555');
  expect((await group.ask(person(), '/import tasks', { replyTo: file })).text).toContain('editors');
});

test('the owner sends a sheet with no words in a DM', async () => {
  const card = await fleet
    .dm('zao-stock')
    .ask(OWNER, '', withFile('Budget 2031.csv', 'Name,Amount,Kind\nTents,1200,Expense'));
  expect([card.text.split('\n')[0], labels(card)]).toEqual([
    'Preview of budget: 1 added, 0 changed, 0 already there.',
    ['Import'],
  ]);
});
