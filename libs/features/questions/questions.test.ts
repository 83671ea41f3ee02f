import { OWNER, person, startFleet, toolUse, until } from '#testkit';

const VERA = person('Vera');
const escalation = [
  { topic: 'money', about: 'spending' },
  { topic: 'venue', about: 'the hall', contact: String(VERA.id) },
  { topic: 'keys', about: 'locks', contact: '777001' },
  { topic: 'sound', about: 'the PA', contact: '@sound_person' },
];

let fleet, inbox;
beforeAll(async () => {
  fleet = await startFleet({ bots: { zoe: {}, heron: { persona: 'You are Heron.', triggers: { escalation } } } });
  inbox = fleet.dm('zoe');
  await inbox.ask(OWNER, '/help');
  await fleet.dm('zoe', VERA).ask(VERA, '/help');
});
beforeEach(async () => {
  await fleet.settled();
  await fleet.db.question.deleteMany();
});
afterAll(() => fleet.close());

const newGroup = (options = {}) => fleet.group({ bots: ['heron'], ...options });
const listed = async () => (await fleet.api.get('/api/questions').expect(200)).body.items;
const answer = (id, text) => fleet.api.post(`/api/questions/${id}/answer`).send({ text });
const cardsIn = (chat, words) =>
  chat.messages.filter(({ text }) => text.startsWith('Question') && text.includes(words));

async function escalate(chat, asker, text, topic = 'money', options = {}) {
  fleet.model.next('reply', text, toolUse('escalate', { topic }), 'Passed on.');
  const message = chat.say(asker, `@heron ${text}`, options);
  const reply = await until(() => chat.messages.find(({ replyTo }) => replyTo === message.message_id), 'the reply');
  await fleet.settled();
  return { message, reply };
}

test('one card and one reply answer every asker once, and one tap adds the answer to the graph', async () => {
  const [here, there, ada] = [await newGroup(), await newGroup(), person('Ada')];
  await escalate(here, ada, 'when is load-in?');
  const again = await escalate(here, ada, "when's load-in, please?");
  const ben = await escalate(there, person('Ben'), 'What time is load in');
  await escalate(there, person('Cy'), 'when is load-out?');
  expect(ben.reply.text).toBe('Passed on.');
  expect((await listed()).map(({ text, count }) => [text, count])).toEqual([
    ['when is load-in?', 3],
    ['when is load-out?', 1],
  ]);
  expect((await inbox.ask(OWNER, '/brief')).text).toContain('“when is load-in?”, asked 3 times');

  const [card, ...others] = cardsIn(inbox, 'load-in');
  expect([card.text.includes('asked 3 times'), others]).toEqual([true, []]);
  const receipt = await inbox.ask(OWNER, 'At 9, by the *north* gate.', { replyTo: card });
  expect(receipt.text).toBe('Your answer is on its way to 2 askers.');
  expect((await inbox.ask(OWNER, 'At 10.', { replyTo: card })).text).toContain('answered already');
  await fleet.settled();
  const answers = [here, there].flatMap(({ messages }) => messages.filter(({ text }) => text.startsWith('Answer')));
  const text = `Answer from ${OWNER.first_name}:\nAt 9, by the *north* gate.`;
  expect(answers).toMatchObject([again, ben].map(({ message }) => ({ text, replyTo: message.message_id })));

  expect(await inbox.tap(OWNER, receipt, 'Add to knowledge')).toContain('in the knowledge graph');
  await inbox.tap(OWNER, receipt, 'Add to knowledge');
  const { items } = (await fleet.api.get('/api/knowledge?q=load-in')).body;
  expect(items.map((entry) => entry.text)).toEqual(['Q: when is load-in?\nA: At 9, by the *north* gate.']);
});

test('the last resort, a fruitless /ask and an "I do not know" are kept, and an answered question is not', async () => {
  const group = await newGroup();
  fleet.model.on('reply', 'ferry', 'It costs $12.');
  fleet.model.on('tone', 'It costs $12.', { verdict: { score: 9, unsupported: ['$12'] } });
  expect((await group.ask(person(), '@heron how much is the ferry?')).text).toContain('I have passed your question on');
  const other = await newGroup();
  expect((await other.ask(person(), '/ask where are the lockers?')).text).toContain('I have passed your question on');
  await other.ask(person(), '@heron hello');
  fleet.model.next('reply', 'showers', 'I have no idea.');
  fleet.model.next('tone', 'I have no idea.', { verdict: { score: 9, unsupported: [], unanswered: true } });
  const { replyTo } = await other.ask(person(), '@heron are there showers?');

  const questions = await listed();
  expect(questions.map(({ askings }) => askings[0].cause)).toEqual(['unsupported', 'not_in_graph', 'not_known']);
  await answer(questions[2].id, 'Two, behind the barn.').expect(200);
  expect(await other.waitFor('Answer from the owner:\nTwo')).toMatchObject({ replyTo });
});

test('cards stop while three wait, and /questions lists the rest', async () => {
  const group = await newGroup();
  for (const animal of ['emus', 'yaks', 'owls', 'eels']) await group.ask(person(), `/ask are pet ${animal} welcome`);
  await fleet.settled();
  expect(cardsIn(inbox, 'are pet')).toHaveLength(3);
  expect((await inbox.ask(OWNER, '/questions')).text).toBe('Open questions: 4.');
  const card = await inbox.waitFor('eels');
  expect(await inbox.tap(OWNER, card, 'Dismiss')).toBe('Dismissed.');
  expect((await fleet.api.get('/api/summary')).body.waiting.questions).toBe(3);
});

test('a numeric contact answers their own topic, and an @handle is only mentioned', async () => {
  const [group, hers] = [await newGroup(), fleet.dm('zoe', VERA)];
  const namesake = { ...person('Sam'), username: 'sound_person' };
  expect((await escalate(group, person(), 'is the hall heated?', 'venue')).reply.text).toContain('cc the venue');
  expect((await escalate(group, person(), 'is the PA loud?', 'sound')).reply.text).toContain('cc @sound_person');
  expect([cardsIn(inbox, 'heated').length, cardsIn(inbox, 'PA loud').length]).toEqual([0, 1]);
  expect((await group.ask(namesake, '/questions')).text).toBe('No question is waiting for you here.');

  await group.ask(OWNER, '/questions');
  const card = await group.waitFor('“is the PA loud?”');
  await fleet.settled();
  for (const who of [namesake, VERA])
    expect((await group.ask(who, 'Very.', { replyTo: card })).text).toContain('Only the owner or');
  await hers.ask(VERA, 'Yes, all day.', { replyTo: await hers.waitFor('heated') });
  await group.waitFor('Answer from Vera:\nYes, all day.');
});

test("a team's question stays in its chat, and so does its answer", async () => {
  const [team, open, hers] = [await newGroup({ team: true }), await newGroup(), fleet.dm('zoe', VERA)];
  await escalate(team, person(), 'what is the gate code?', 'venue');
  expect((await hers.ask(VERA, '/questions')).text).toBe('No question is waiting for you here.');
  expect((await open.ask(OWNER, '/questions')).text).toBe('No question is waiting for you here.');
  expect(cardsIn(hers, 'gate code')).toEqual([]);
  await escalate(open, person(), 'What is the gate code', 'venue');

  await team.ask(VERA, '/questions');
  await team.ask(VERA, 'It is 4711.', { replyTo: await team.waitFor('“what is the gate code?”') });
  await team.waitFor('Answer from Vera:\nIt is 4711.');
  expect(await team.tap(VERA, await team.waitFor('on its way'), 'Add to public knowledge')).toContain('only the owner');
  await fleet.settled();
  expect(open.texts.join()).not.toContain('4711');
  expect((await listed()).map(({ state }) => state)).toEqual(['open', 'answered']);
});

test("a team's question is not answered from afar once its group is open", async () => {
  const team = await newGroup({ team: true });
  await escalate(team, person(), 'where is the safe?');
  await fleet.db.chat.updateMany({ where: { externalId: String(team.id) }, data: { team: false } });
  const [{ id }] = await listed();
  expect((await answer(id, 'Under the stairs.').expect(400)).text).toContain('which is now open');
});

test("a supervised bot holds a contact's answer for the owner", async () => {
  const [group, hers] = [await newGroup(), fleet.dm('zoe', VERA)];
  await escalate(group, person(), 'has the hall got a piano?', 'venue');
  await fleet.db.botState.updateMany({ data: { supervised: true } });
  await hers.ask(VERA, 'An upright.', { replyTo: await hers.waitFor('piano') });
  await fleet.settled();
  await fleet.db.botState.updateMany({ data: { supervised: false } });
  expect(group.texts.join()).not.toContain('upright');
  const { id } = await fleet.db.approval.findFirstOrThrow({ where: { kind: 'post', status: 'pending' } });
  await fleet.api.post(`/api/approvals/${id}/approve`).send({ revision: 1 }).expect(200);
  await group.waitFor('An upright.');
});

test('a contact who cannot be reached, or a card that was deleted, does not ping the owner at each repeat', async () => {
  const group = await newGroup();
  await escalate(group, person(), 'who pays the band?');
  inbox.messages.splice(inbox.messages.indexOf(await inbox.waitFor('pays the band')), 1);
  const before = inbox.texts;
  for (const text of ['Who pays the band', 'who pays the band, please']) await escalate(group, person(), text);
  for (const text of ['who has the keys?', 'Who has the keys']) await escalate(group, person(), text, 'keys');
  expect(inbox.texts).toEqual(before);
});

test('an answer that is empty, too long or holds a secret is refused, and two at once send one', async () => {
  const group = await newGroup();
  await group.ask(person(), '/ask is camping permitted');
  const [{ id }] = await listed();
  for (const text of [' ', 'x'.repeat(3001), `Use sk-ant-api03-${'aB3x'.repeat(24)}`])
    await answer(id, text).expect(400);
  const both = await Promise.all([answer(id, 'Yes.'), answer(id, 'No.')]);
  expect(both.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409]);
  await fleet.settled();
  expect(group.texts.filter((text) => text.startsWith('Answer'))).toHaveLength(1);
});

test('the playground adds no question and sends no card', async () => {
  fleet.model.next('reply', 'a zeppelin', toolUse('escalate', { topic: 'venue' }), 'Passed on.');
  for (const text of ['can we moor a zeppelin?', '/ask who owns the zeppelin'])
    await fleet.api.post('/api/playground/heron/messages').send({ room: 'group', as: 'member', text }).expect(200);
  await fleet.settled();
  expect((await fleet.turn('moor a zeppelin')).reply).toBe('Passed on.');
  expect([await listed(), cardsIn(inbox, 'zeppelin'), cardsIn(fleet.dm('zoe', VERA), 'zeppelin')]).toEqual([
    [],
    [],
    [],
  ]);
});
