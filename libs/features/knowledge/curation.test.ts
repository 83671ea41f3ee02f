import { OWNER, person, startFleet, until } from '#testkit';
import { DAY_MS } from '#time';

const STEWARD = person('Sam');
const KEY = `sk-ant-${'a1'.repeat(20)}`;
const HASH = `0x${'ab'.repeat(32)}`;

let fleet, group;

/** The bot's reply to this very message, whatever notices arrive meanwhile. */
function answer(from, text, options, chat = group) {
  const { message_id: id } = chat.say(from, text, options);
  return until(() => chat.messages.find(({ replyTo }) => replyTo === id)?.text, `an answer to ${text}`);
}
const contribute = async (from, text, options) =>
  Number(/#(\d+)/.exec(await answer(from, `/contribute ${text}`, options))[1]);
const entry = async (id) => (await fleet.api.get(`/api/contributions/${id}`).expect(200)).body;
const becomes = (id, status) => until(async () => (await entry(id)).status === status, `#${id} to be ${status}`);
const found = async (q) => (await fleet.api.get('/api/knowledge').query({ q })).body.items.map(({ text }) => text);
const project = async (name) => (await fleet.gateway().get(`/projects/${name}`)).body;

async function approved(from, text) {
  const id = await contribute(from, text);
  await answer(STEWARD, `/curate approve ${id}`);
  await until(async () => (await entry(id)).promotedAt, `#${id} to be promoted`);
  return id;
}

async function tablesHolding(words) {
  const tables = await fleet.db.$queryRaw`SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public'`;
  const holds = async ({ name }) =>
    (await fleet.db.$queryRawUnsafe(`SELECT 1 AS one FROM "${name}" t WHERE strpos(t::text, $1) > 0`, words)).map(
      () => name,
    );
  return (await Promise.all(tables.map(holds))).flat();
}

beforeAll(async () => {
  const bots = { 'zao-stock': { triggers: { limits: { commands: { max: 1000 } } } } };
  const env = { ANTHROPIC_API_KEY: undefined, BONFIRE_STEWARD_IDS: String(STEWARD.id), SENDS_PER_BOT_SECOND: '1000' };
  fleet = await startFleet({ bots, env });
  group = await fleet.group();
});
afterAll(() => fleet.close());

test('with no model, a contribution waits, is shown whole to a steward, and is answered once approved', async () => {
  const ada = person('Ada');
  const known = await contribute(STEWARD, 'The lantern parade starts at the harbour');
  const text = `The lantern parade <b>ends</b> at the mill. ${'And on it goes. '.repeat(100)}Fin.`;
  const id = await contribute(ada, `Fact: ${text}`);
  expect(await answer(ada, '/ask mill')).toMatch(/^Nothing is known/);
  expect(await answer(ada, `/curate approve ${id}`)).toBe('Only stewards can do that.');

  const dm = fleet.dm('zao-stock', STEWARD);
  dm.say(STEWARD, `/bonfire ${id}`);
  const card = await dm.waitFor(`Contribution #${id}`);
  expect(card.text).toContain(text);
  expect(card.text).toContain(`Ada (Telegram ${ada.id}), newcomer: 0 approved, 0 turned down, 1 pending`);
  expect(card.text).toContain(`Similar: #${known} by Sam`);
  await dm.tap(STEWARD, card, 'Approve');

  await group.waitFor(`Your contribution #${id} was approved`);
  expect(await answer(ada, '/ask mill')).toMatch(new RegExp(`^#${id} by Ada, .*\nThe lantern parade <b>ends</b>`));
  expect(await entry(id)).toMatchObject({
    confidence: 0.9,
    source: 'chat',
    history: [
      { status: 'pending', by: 'Ada' },
      { status: 'canonical', by: 'Sam' },
    ],
    episodes: [],
  });
});

test('a rejection reaches its author with the reason, and a group never sees a card', async () => {
  const ben = person('Ben');
  const id = await contribute(ben, 'Walruses run the treasury');
  expect(await answer(STEWARD, `/curate ${id}`)).toContain(`I sent you #${id} in private`);
  await answer(STEWARD, `/bonfire reject #${id} 2 sources disagree`);

  await group.waitFor(`Your contribution #${id} was rejected. Reason: 2 sources disagree`);
  expect(await answer(ben, '/contributions')).toBe(`#${id} fact, rejected (2 sources disagree)`);
  expect(await answer(ben, '/contribute walruses run the treasury!')).toContain(`#${id}, which is rejected`);
  expect(await answer(STEWARD, `/curate approve ${id}, 99999`)).toMatch(
    /is rejected, not pending.*\n#99999: There is no/,
  );
  expect(group.texts.join()).not.toMatch(/walrus/i);
  expect(await found('walruses')).toEqual([]);
});

test('a reply contributes the message that it answers, and names whose it was', async () => {
  const said = group.say(person('Wren'), 'Soundcheck is in the boathouse');
  const id = await contribute(person('Cy'), '', { replyTo: said });
  expect(await entry(id)).toMatchObject({
    body: 'Soundcheck is in the boathouse',
    author: { name: 'Cy' },
    quoting: 'Wren',
  });
  expect(await answer(person(), '/contribute')).toMatch(/nothing to contribute.*\nUsage: \/contribute/);
});

test('a newcomer has five pending at most, even in a race, and a repeat takes no place', async () => {
  const dee = person('Dee');
  const others = await Promise.all([fleet.group(), fleet.group()]);
  const send = (n) => answer(dee, `/contribute Stall ${n} sells soup`, {}, others[n % 2]);
  const answers = await Promise.all([1, 2, 3, 4, 5, 6, 7].map(send));

  expect(answers.filter((text) => text.includes('pending a steward'))).toHaveLength(5);
  expect(answers.filter((text) => text.includes('5 contributions pending, which is the limit'))).toHaveLength(2);
  expect(await answer(dee, '/contribute STALL 1 sells  soup.')).toMatch(/already contributed/);
});

test('what no steward decides is archived after 30 days, and may be sent again', async () => {
  const eve = person('Eve');
  const id = await contribute(eve, 'The ferry is slow');
  const { approvalId } = await fleet.db.entry.findUnique({ where: { id } });
  const where = { message: { path: ['payload', 'id'], equals: approvalId } };
  const { dueAt } = await fleet.db.work.findFirst({ where });
  expect(Math.round((dueAt - fleet.now()) / DAY_MS)).toBe(30);

  await fleet.advanceTo(dueAt);
  await group.waitFor(`#${id} was archived. Reason: No steward decided it in 30 days.`);
  expect(await contribute(eve, 'The ferry is slow')).not.toBe(id);
});

test('a secret is neither stored nor echoed, but a transaction in an explorer link is no secret', async () => {
  const said = group.say(person(), `my key is ${KEY}`);
  const refusals = [
    await answer(STEWARD, `/contribute project: Vault, status: ${KEY}`),
    await answer(person(), '/contribute', { replyTo: said }),
    await answer(person(), `/contribute the wallet is ${HASH}`),
  ];
  for (const field of ['title', 'body', 'projectStatus', 'url']) {
    const fields = { type: 'project', title: 'Vault', [field]: `https://example.org/?k=${KEY}` };
    refusals.push((await fleet.api.post('/api/contributions').send(fields).expect(400)).body.error.message);
  }

  for (const refusal of refusals) expect(refusal).toMatch(/^That holds a secret \([\w ]+\), so none of it was kept/);
  expect([...(await tablesHolding(KEY)), ...(await tablesHolding(HASH))]).toEqual([]);
  expect(fleet.output).not.toContain(KEY);
  const link = `https://optimistic.etherscan.io/tx/${HASH}`;
  expect(await entry(await contribute(STEWARD, `Paid: ${link}`))).toMatchObject({ status: 'canonical', url: link });
});

test('a secret that passed intake is caught and erased at promotion', async () => {
  const id = await contribute(person(), 'The rota is pinned');
  await fleet.settled();
  await fleet.db.entry.update({ where: { id }, data: { title: KEY } });
  await answer(STEWARD, `/curate approve ${id}`);

  await group.waitFor(`#${id} was rejected. Reason: It held a secret (Anthropic key).`);
  expect(await tablesHolding(KEY)).toEqual([]);
});

test("personal data waits, even a steward's", async () => {
  const text = await answer(STEWARD, '/contribute The piano tuner is on (207) 555-0142');
  expect(text).toMatch(/pending a steward's review. It seems to hold a phone number/);
  expect(await found('piano tuner')).toEqual([]);
});

test("a project's newer status supersedes the older, unreviewed only from its author or a steward", async () => {
  const [fay, gus] = [person('Fay'), person('Gus')];
  const first = await approved(fay, 'project: Velvet Kiln, status: sketching\nA drum machine for kids');
  await contribute(fay, 'project: velvet-kiln, status: prototype');
  const hijack = await contribute(gus, 'project: VELVET KILN, status: abandoned');
  const latest = await contribute(STEWARD, 'project: Velvet Kiln, status: shipped');

  expect((await entry(hijack)).status).toBe('pending');
  expect(await project('velvet kiln')).toMatchObject({
    status: 'shipped',
    description: 'A drum machine for kids',
    author: { name: 'Fay' },
    history: ['shipped', 'prototype', 'sketching'].map((projectStatus) => ({ projectStatus })),
  });
  expect(await found('velvet kiln')).toEqual([
    'Project: Velvet Kiln\nStatus: shipped',
    'Project: Velvet Kiln\nA drum machine for kids',
  ]);
  expect([...(await found('sketching')), ...(await found('prototype'))]).toEqual([]);

  await answer(STEWARD, `/curate retract ${latest}, ${first} too early`);
  expect(await answer(gus, '/bonfire project Velvet Kiln')).toMatch(
    /^velvet-kiln\nStatus: prototype\nFrom #\d+ by Fay$/,
  );
  expect(await found('kiln')).toEqual(['Project: velvet-kiln\nStatus: prototype']);
  await group.waitFor(`#${first} was retracted. Reason: too early`);
});

test('a status that is approved late does not replace a newer one', async () => {
  const late = await contribute(person(), 'project: Tidewatch, status: planned');
  await contribute(STEWARD, 'project: Tidewatch, status: live');
  await answer(STEWARD, `/curate approve ${late}`);
  await becomes(late, 'superseded');
  expect((await project('Tidewatch')).status).toBe('live');
});

test('one command revokes an author and all that they contributed', async () => {
  const hal = person('Hal');
  await approved(hal, 'Zeppelin rides are free');
  const pending = await contribute(hal, 'Zeppelin rides are cheap');

  expect(await answer(STEWARD, `/curate revoke ${hal.id} spam`)).toBe('Revoked Hal: 1 retracted, 1 rejected.');
  expect(await found('zeppelin')).toEqual([]);
  const { approvalId } = await fleet.db.entry.findUnique({ where: { id: pending } });
  await fleet.api.post(`/api/approvals/${approvalId}/approve`).expect(409);
  expect(await answer(hal, '/contribute Zeppelins again')).toMatch(/revoked your right/);
  expect(await answer(OWNER, `/curate revoke ${STEWARD.id}`)).toMatch(/is a steward/);

  await answer(STEWARD, `/curate reinstate #${pending}`);
  expect(await answer(hal, '/contribute Zeppelins again')).toMatch(/pending/);
});

test("/forget erases a member's contributions that are not in the graph, and says what stays", async () => {
  const ivy = person('Ivy');
  await approved(ivy, 'The quince jam is sold at noon');
  const rejected = await contribute(ivy, 'Gooseberry gossip, part one');
  await answer(STEWARD, `/curate reject ${rejected}`);
  const pending = await contribute(ivy, 'Gooseberry gossip, part two');
  await fleet.dm('zao-stock', STEWARD).ask(STEWARD, `/curate ${pending}`);
  await fleet.settled();

  expect(await answer(ivy, '/forget yes')).toContain('The knowledge graph keeps 1 contribution of yours');
  await fleet.settled();
  expect(await tablesHolding('Gooseberry')).toEqual([]);
  expect(await entry(pending)).toMatchObject({
    status: 'archived',
    record: { approved: 1, turnedDown: 1, pending: 0 },
  });
  expect(await found('quince')).toHaveLength(1);
});
