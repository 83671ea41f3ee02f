import { consolidate, OWNER, person, startFleet, teach } from '#testkit';

const persona = '# Stock\n\nPledges stand at $8,200. The show is at 12 Franklin Street.\n';
const triggers = { escalation: [{ topic: 'venue', about: 'the site', contact: '@parklet_pat' }] };

let fleet;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': { persona, triggers } } });
});
afterAll(() => fleet.close());

async function ask(question, drafts, asker = person()) {
  const group = await fleet.group();
  fleet.model.next('reply', question, ...drafts);
  const reply = await group.ask(asker, `@zao-stock ${question}`);
  return { reply, calls: fleet.model.about(question) };
}

test('a true value in another spelling goes out, for no further model call', async () => {
  const { reply, calls } = await ask('how are pledges?', ['We have $8.2K.']);

  expect(reply.text).toBe('We have $8.2K.');
  expect(calls.map(({ kind }) => kind)).toEqual(['pre-screen', 'reply', 'tone']);
});

test("a member's claim is no evidence, and the regeneration is given the true value", async () => {
  const { reply, calls } = await ask('we have $12,000, yes?', [
    'You heard right, $12,000.',
    'You said $12,000, but it is $8,200.',
  ]);

  expect(reply.text).toBe('You said $12,000, but it is $8,200.');
  expect(calls.map(({ kind }) => kind)).toEqual(['pre-screen', 'reply', 'reply', 'tone']);
  expect(calls[2].last).toMatch(/nothing on record supports \$12,000[^]*Pledges stand at \$8,200/);
});

test('after two wrong drafts the bot says that it does not know, and the breaker counts nothing', async () => {
  const { reply } = await ask('what is a ticket?', ['It is $25.', 'Sorry, $30.']);

  expect(reply.text).toBe("I don't know that for sure, and I won't guess. Please ask the owner.\n\ncc the owner");
  const turn = await fleet.turn('what is a ticket?');
  expect(turn).toMatchObject({ outcome: 'answered', reply: expect.stringContaining("don't know") });
  expect(turn.trace[2]).toMatchObject({ verdict: 'unsupported', drafts: ['It is $25.', 'Sorry, $30.'] });
  expect(await fleet.db.rejection.count()).toBe(0);
  expect(JSON.stringify(await fleet.db.post.findMany())).not.toContain('$25');
});

test('it names the contact for the topic, and does not send the owner to themselves', async () => {
  const parking = await ask('where do I park?', ['At 9 Elm Street.', 'At 7 Elm Street.']);
  const date = await ask('which day?', ['February 29, 2032.', 'February 28, 2032.'], OWNER);

  expect(parking.reply.text).toContain('Please ask @parklet_pat.');
  expect(date.reply.text).toContain('It is not in my records');
});

test('a reply that used no tool is checked against the records that its chat may read', async () => {
  const team = await fleet.group({ team: true });
  await team.ask(OWNER, '/budget add Harbor Bank; 5150; pledge');
  fleet.model.next('reply', 'the bank again?', 'Harbor gave $5,150.');
  fleet.model.next('reply', 'and in all?', 'We have $9,400.', 'We have $5,150.');

  expect((await team.ask(person(), '@zao-stock the bank again?')).text).toBe('Harbor gave $5,150.');
  expect((await team.ask(person(), '@zao-stock and in all?')).text).toBe('We have $5,150.');
  expect(fleet.model.about('and in all?', 'reply').at(-1).last).toMatch(/what is on record[^]*\$5,150/);

  const { reply, calls } = await ask('what did Harbor put in the budget?', ['Harbor gave $10.', 'Harbor gave $5,150.']);
  expect(reply.text).toContain("I don't know");
  expect(calls.map(({ json }) => json).join()).not.toContain('5,150');
});

test('a canonical entry is evidence without a search, and one that waits for review is none', async () => {
  const group = await fleet.group();
  await group.ask(OWNER, '/contribute The fractal call starts at 6pm');
  await group.ask(person(), '/contribute The fractal call really starts at 9pm');
  const { reply } = await ask('when is the fractal call?', ['It starts at 9 PM.', 'It starts at 6 PM.']);

  expect(reply.text).toBe('It starts at 6 PM.');
});

test("an insight is evidence only on the owner's word", async () => {
  const group = await fleet.group();
  fleet.model.on('structured', '', { verdict: { confidence: 1 } });
  await group.ask(OWNER, '/remember Steve takes calls at 7am');
  await teach(fleet, group, person(), 'Sound check is at 4pm');
  await consolidate(fleet);
  fleet.model.next('reply', 'ring when?', 'Steve: 7 AM. Sound check: 4 PM.', 'Steve: 7 AM.');

  expect((await group.ask(person(), '@zao-stock ring when?')).text).toBe('Steve: 7 AM.');
});
