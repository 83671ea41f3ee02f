import { OWNER, person, startFleet, toolUse } from '#testkit';

const EDITOR = person('Edie');

let fleet;
beforeAll(async () => {
  const setup = { env: { EDITORS: String(EDITOR.id) }, triggers: { limits: { commands: { max: 1000 } } } };
  fleet = await startFleet({ bots: { 'zao-stock': setup, wavewarz: setup } });
});
beforeEach(async () => {
  await fleet.db.recordRow.deleteMany();
  await fleet.db.recordTable.deleteMany();
  fleet.model.requests.length = 0;
});
afterAll(() => fleet.close());

async function chatWith(bot) {
  const group = await fleet.group({ bots: [bot] });
  return async (text, from = EDITOR) => (await group.ask(from, text)).text;
}

test('an editor keeps the board by command, and no model is called', async () => {
  const ask = await chatWith('zao-stock');

  expect(await ask('/add Buy tape; rope; owner: Wren; due: Oct 3 2031')).toBe(
    'Added task #1 Buy tape; rope · Wren · due Fri, Oct 3, 2031',
  );
  await ask('/add Signs <b>&</b> *arrows*; due: 2031-09-01');
  expect(await ask('/status', person())).toBe(
    '#2 Signs <b>&</b> *arrows* · due Mon, Sep 1, 2031\n#1 Buy tape; rope · Wren · due Fri, Oct 3, 2031',
  );
  expect(await ask('/task set 1 status: In Progress; owner:')).toBe(
    'Changed task #1 Buy tape; rope · due Fri, Oct 3, 2031 · doing',
  );
  expect(await ask('/close #2')).toMatch(/^Closed task #2/);
  expect(await ask('/close 2')).toBe('Task #2 is already done.');
  expect(await ask('/tasks')).not.toContain('Signs');
  expect(await ask('/tasks SIGNS')).toContain('· done');
  expect(await ask('/tasks %')).toBe('No task matches that.');
  await ask('/task remove 2');
  expect(await ask('/add Water')).toBe('Added task #3 Water');
  expect(fleet.model.requests).toEqual([]);
});

test('a deadline may be said in passing, and a task is reached by any usual word', async () => {
  const ask = await chatWith('zao-stock');
  expect(await ask('/add Print flyers due Oct 3 2031')).toBe('Added task #1 Print flyers · due Fri, Oct 3, 2031');
  expect(await ask('/task add Rope by Oct 3 2031')).toBe('Added task #2 Rope by Oct 3 2031 · due Fri, Oct 3, 2031');
  expect(await ask('/add Cut the set by 10 minutes')).toBe('Added task #3 Cut the set by 10 minutes');
  expect(await ask('/task edit 3 blocked')).toBe('Changed task #3 Cut the set by 10 minutes · blocked');
  await ask('/done task 3');
  expect(await ask('/task 3')).toBe('#3 Cut the set by 10 minutes · done');
});

test('a bad command changes nothing and says why', async () => {
  const ask = await chatWith('zao-stock');
  await ask('/add Rope');
  const before = await ask('/status');

  expect(await ask('/add Posters', person())).toBe("Only this bot's editors can do that.");
  expect(await ask('/add')).toContain('The title is missing.\nUsage: /add <task>');
  expect(await ask('/add Posters; due: 3/4')).toContain('do you mean Mar 4 or Apr 3?');
  expect(await ask('/add Posters; due: 0027-10-03')).toContain('Check the year');
  expect(await ask('/close 99')).toBe('There is no task #99.');
  expect(await ask('/close 1 3')).toContain('Give one number');
  expect(await ask('/task set 1 colour: red')).toContain('Say which field to change');
  expect(await ask('/status')).toBe(before);
});

test('a new sprint is the current one, for a week, on a board of its own', async () => {
  const ask = await chatWith('wavewarz');

  expect(await ask('/sprint add Bracket page')).toContain('No sprint is running');
  expect(await ask('/add Old job')).toBe('Added task #1 Old job');
  expect(await ask('/sprint new Launch')).toMatch(/^Started sprint #1 Launch/);
  expect(await ask('/sprint add Bracket page')).toContain('It is in the sprint Launch.');
  fleet.model.next('reply', 'write the rules', toolUse('tasks_save', { title: 'Rules' }), 'Noted.');
  await ask('@wavewarz someone must write the rules');
  await ask('/close 3');
  expect(await ask('/status')).toMatch(
    /^Sprint Launch, until .*: 1 of 2 done\.\n#2 Bracket page\n#3 Rules · done\n\nAlso open:\n#1 Old job$/,
  );
  expect(await ask('/sprint start')).toMatch(/^Already in sprint #1/);
  expect(await ask('/sprint new Finals')).toContain('That ends Launch');
  expect(await ask('/sprint status')).toMatch(/^Sprint Finals.*Also open:.*Bracket page/s);
  expect(await ask('/sprint start launch')).toMatch(/^Started sprint #1 Launch/);

  const where = { bot: 'wavewarz', collection: 'sprints', id: 1 };
  const { data } = await fleet.db.recordRow.findFirstOrThrow({ where });
  expect(Math.round((Date.parse(data.ends) - Date.parse(data.starts)) / 86_400_000)).toBe(7);
  await fleet.advanceTo(new Date(data.ends));
  expect(await ask('/sprint add Late')).toContain('No sprint is running');
});

test('plain words change the board for an editor, and a member has no tool for it', async () => {
  const ask = await chatWith('zao-stock');
  fleet.model.next('reply', 'we need ice', toolUse('tasks_save', { title: 'Ice', owner: 'Theo', due: null }), 'Noted.');
  await ask('@zao-stock we need ice', OWNER);
  expect(await ask('/tasks ice')).toMatch(/^#\d+ Ice · Theo$/);

  await (
    await chatWith('zao-stock')
  )('@zao-stock what is left?', person());
  const names = fleet.model.about('what is left?', 'reply')[0].body.tools.map(({ name }) => name);
  expect(names).toContain('tasks_find');
  expect(names).not.toContain('tasks_save');
});

test.each(['zao-stock', 'wavewarz'])("%s's first prompt is small for the owner too, with every tool", async (bot) => {
  await (await fleet.group({ bots: [bot], team: true })).ask(OWNER, `@${bot} how are we doing`);
  const { json } = fleet.model.about('how are we doing', 'reply').at(-1);
  expect(json).toContain('tasks_save');
  expect(json.length).toBeLessThanOrEqual(7000);
});
