import { OWNER, person, startFleet, toolUse, until } from '#testkit';
import { HOUR_MS } from '#time';

let fleet, team, dm;
beforeAll(async () => {
  fleet = await startFleet();
  dm = fleet.dm('zao-stock');
  await dm.ask(OWNER, '/help');
  team = await fleet.group({ team: true });
  for (const line of ['Harbor Bank; 5000; pledge', 'Finn Pub; 3200; pledge', 'Stage hire; 3200; commitment'])
    await team.ask(OWNER, `/budget add ${line}`);
});
// A card lists every recent post that is out of date, so each test leaves the earlier posts too old for one.
beforeEach(() => fleet.advance(49 * HOUR_MS).then(() => fleet.settled()));
afterAll(() => fleet.close());

function stated(question, reply) {
  fleet.model.next('reply', question, toolUse('budget_find', {}), reply);
  return team.ask(person(), `@zao-stock ${question}`);
}

async function addTask(title, due) {
  const { text } = await team.ask(OWNER, `/task add ${title}; due: ${due}`);
  return /#(\d+)/.exec(text)[1];
}
async function change(command) {
  const before = dm.messages.length;
  await team.ask(OWNER, command);
  await fleet.settled();
  return dm.messages[before];
}

test('one tap corrects an amount and its total, to what the record says by then, and only where it was stated', async () => {
  const post = await stated('who pledged?', 'Harbor gave $5K, so we have $8,200.');
  const calls = fleet.model.requests.length;
  const outdated = await change('/budget set 1 amount: 6000');
  const card = await change('/budget set 1 amount: 7000');
  expect([outdated.buttons, post.versions.length]).toEqual([[], 1]);

  await dm.tap(OWNER, card, 'Correct');
  await until(() => post.versions.length > 1, 'the correction');
  expect(post.text).toBe('Harbor gave $7,000, so we have $10,200.\n\nCorrected.');
  expect((await fleet.turn('who pledged?')).reply).toContain('$7,000');
  expect(fleet.model.requests).toHaveLength(calls);

  // There is no offer for another record's equal value, another field, or a post older than 48 hours.
  await fleet.advance(49 * HOUR_MS);
  await stated('what about the pub?', 'Finn pledged $3,200.');

  expect(await change('/budget set 3 amount: 3300')).toBeUndefined();
  expect(await change('/budget set 2 notes: by cheque')).toBeUndefined();
  expect(await change('/budget set 1 amount: 7500')).toBeUndefined();
  expect((await change('/budget remove 2')).text).toContain('Correction: $3,200 no longer holds.');
});

test("a command's list is corrected too, on the record's own line", async () => {
  await addTask('Posters', '2031-05-06');
  const tents = await addTask('Tents', '2031-05-06');
  const list = await team.ask(OWNER, '/tasks');
  await dm.tap(OWNER, await change(`/task set ${tents} due: 2031-05-09`), 'Correct');

  await until(() => list.versions.length > 1, 'the correction');
  expect(list.text).toMatch(/Posters.*Tue, May 6, 2031\n.*Tents.*Fri, May 9, 2031/);
});

test('a date that two records share is corrected only where the changed one is clearly meant, and the card shows every post', async () => {
  const [badges, fencing] = [await addTask('Badges', '2032-03-04'), await addTask('Fencing', '2032-03-04')];
  const replies = [
    'The fencing is due on March 4, 2032.',
    'That task is due on March 4, 2032.',
    `Task #${fencing} is due on March 4, 2032.`,
    ...[1, 2, 3, 4, 5, 6].map((n) => `Note ${n}: badges are due on March 4, 2032.`),
  ];
  for (const [index, reply] of replies.entries()) {
    fleet.model.next('reply', `task question ${index}`, toolUse('tasks_find', {}), reply);
    expect((await team.ask(person(), `@zao-stock task question ${index}`)).text).toBe(reply);
  }
  await team.ask(OWNER, '/task set 99 due: March 4, 2032');

  const { text } = await change(`/task set ${badges} due: 2032-03-09`);
  expect([...text.matchAll(/^In .*“(.*)”$/gm)].map(([, was]) => was)).toEqual(replies.slice(3));
});

test("a card that quotes a team's group stays with the owner while they are away", async () => {
  const dee = person('Dee');
  const deputy = fleet.dm('zao-stock', dee);
  await deputy.ask(dee, '/help');
  const lanterns = await addTask('Lanterns', '2033-07-01');
  await team.ask(OWNER, '/tasks');
  await dm.ask(OWNER, `/away 3d ${dee.id}`);
  const card = await change(`/task set ${lanterns} due: 2033-07-08`);
  await deputy.ask(dee, '/approvals');
  await dm.ask(OWNER, '/back');

  expect(card.text).toContain('Lanterns');
  expect(deputy.texts.slice(1)).toEqual([expect.stringContaining('You stand in'), 'Nothing is waiting for you.']);
});

describe('with records of their own', () => {
  async function corrects(post, command, meanwhile) {
    const cards = () => dm.messages.filter(({ text }) => text.includes('changed. Correct'));
    const before = cards().length;
    await team.ask(OWNER, command);
    await until(() => cards().length > before, 'the card');
    await meanwhile?.();
    await dm.tap(OWNER, cards().at(-1), 'Correct');
    await until(() => post.versions.length > 1, 'the correction');
    return post.text;
  }
  const add = async (command) => /#(\d+)/.exec((await team.ask(OWNER, command)).text)[1];
  beforeEach(() => fleet.advance(49 * HOUR_MS));

  test('a list is rendered again, with a balance that has turned into a shortfall', async () => {
    const id = await add('/budget add Marquee; 100; commitment');
    const list = await team.ask(OWNER, '/budget');
    const text = await corrects(list, `/budget set ${id} amount: 90000`);

    expect(text).toContain('short.');
    expect(text).toBe(`${(await team.ask(OWNER, '/budget')).text}\n\nCorrected.`);
  });

  test('a line that is added while the card is open counts in its totals', async () => {
    const id = await add('/budget add Generator; 400; commitment');
    const list = await team.ask(OWNER, '/budget');
    const text = await corrects(list, `/budget set ${id} amount: 450`, () => change('/budget add Mill; 77; pledge'));

    expect(text.split('\n')[0]).toBe((await team.ask(OWNER, '/budget')).text.split('\n')[0]);
  });

  test('a value that may be either of two records is not swapped, and a note names the one that changed', async () => {
    const id = await add('/task add Bunting; due: 2034-02-03');
    await add('/task add Ice; due: 2034-02-03');
    const reply = 'Bunting is due on February 3, 2034, and ice on February 3, 2034.';
    fleet.model.next('reply', 'what is due?', toolUse('tasks_find', {}), reply);
    const post = await team.ask(person(), '@zao-stock what is due?');

    expect(await corrects(post, `/task set ${id} due: 2034-02-10`)).toBe(
      `${reply}\n\nCorrection: for Bunting, Fri, Feb 3, 2034 is now Fri, Feb 10, 2034.`,
    );
  });
});
