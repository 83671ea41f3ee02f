import { FakeBonfire, OWNER, person, startFleet, toolUse } from '#testkit';

const FACTS = [
  'The fractal meeting is on Mondays in the boathouse',
  'Respect is earned by ranking contributions',
  'Stall permits cost $45',
  'Le café ouvre à Orléans',
  'Фестиваль проходит осенью в парке',
  '音楽祭は東京で開催されます',
  'المهرجان يقام في الخريف',
  'เทศกาลดนตรีจัดที่กรุงเทพ',
  'संगीत समारोह दिल्ली में होगा',
  '음악 축제는 서울에서 열립니다',
  'The 2026 lineup had nine acts',
];

const bonfire = new FakeBonfire();
let fleet;

const add = async (body) => (await fleet.api.post('/api/contributions').send({ body }).expect(200)).body.id;
const retract = (id) =>
  fleet.api
    .post('/api/contributions/decisions')
    .send({ ids: [id], decision: 'retract' })
    .expect(200);
const search = async (q, page) =>
  (
    await fleet.api
      .get('/api/knowledge')
      .query({ q, ...page })
      .expect(200)
  ).body;
const found = async (q) => (await search(q)).items.map(({ text }) => text);
const stock = () => fleet.group({ bots: ['zao-stock'] });

beforeAll(async () => {
  await bonfire.start();
  fleet = await startFleet({ bots: { zoe: {}, 'zao-stock': {} }, env: bonfire.env });
  for (const fact of FACTS) await add(fact);
  await fleet.settled();
});
beforeEach(() => void (bonfire.foreign.length = 0));
afterAll(() => Promise.all([fleet.close(), bonfire.stop()]));

describe('the local index', () => {
  beforeAll(() => void (bonfire.failing = 500));
  afterAll(() => void (bonfire.failing = undefined));

  test.each([
    ['When do the fractals meet?', 0],
    ['fracatl', 0],
    ['boathuose meting', 0],
    ['boath', 0],
    ['contribushons', 1],
    ['ＲＥＳＰＥＣＴ', 1],
    ['cafe orleans', 3],
    ['ФЕСТИВАЛЯ', 4],
    ['東京', 5],
    ['المهرجان', 6],
    ['ดนตรี', 7],
    ['दिल्ली', 8],
    ['서울', 9],
  ])('%s finds its entry', async (q, index) => {
    expect(await found(q)).toEqual([FACTS[index]]);
  });

  test.each(['2027', 'submarine', "') & !:* | \\", '%', '🎺'])('%s finds nothing', async (q) => {
    expect(await found(q)).toEqual([]);
  });

  test('a question finds an entry that lacks some of its words', async () => {
    expect(await found('fractal boathouse permits')).toEqual([FACTS[0]]);
  });

  test('matches come in pages', async () => {
    const first = await search('permits fractal', { limit: 1 });
    const second = await search('permits fractal', { limit: 1, cursor: first.next });
    expect([...first.items, ...second.items].map(({ text }) => text)).toEqual([FACTS[2], FACTS[0]]);
    expect(second.next).toBeNull();
  });
});

test('/ask answers from canonical entries alone, and cites them', async () => {
  const group = await stock();
  await group.ask(person(), '/contribute Stall permits are free for pirates');
  fleet.model.next('reply', 'what do stall permits cost', 'They cost $45 (#3).');

  const { text } = await group.ask(person(), '/ask what do stall permits cost?');
  expect(text).toBe('They cost $45 (#3).\n\nSources: #3 by the owner');
  expect((await group.ask(person(), '/ask where are the submarines?')).text).toMatch(/^Nothing is known/);
  expect(fleet.model.about('submarines', 'reply')).toEqual([]);
  expect(fleet.model.about('pirates')).toEqual([]);
});

test('a persona may state what an entry says, but not what is unreviewed', async () => {
  bonfire.foreign.push({ name: 'chat', content: '{"content":"Parking vouchers cost $90"}' });
  const group = await stock();
  fleet.model.next('reply', 'about permits', toolUse('knowledge_search', { q: 'permits' }), 'A permit is $45.');
  fleet.model.next(
    'reply',
    'about parking',
    toolUse('knowledge_search', { q: 'vouchers' }),
    'It is $90.',
    'I do not know.',
  );

  fleet.model.on('tone', 'It is $90.', ({ last }) =>
    last.includes('in no evidence">\n$90') ? { verdict: { score: 9, unsupported: ['It is $90.'] } } : undefined,
  );
  expect((await group.ask(person(), '@zao-stock tell me about permits')).text).toBe('A permit is $45.');
  expect((await group.ask(person(), '@zao-stock tell me about parking')).text).toBe('I do not know.');
  expect(fleet.model.about('about parking', 'reply')[1].last).toMatch(/Unreviewed, from Bonfire.*Parking vouchers/);
  expect((await search('vouchers')).items).toEqual([
    { status: 'unreviewed', source: 'bonfire', text: 'Parking vouchers cost $90' },
  ]);
});

test("/delve's finds are shown as the entries stand here, and without secrets or personal data", async () => {
  const id = await add('Bring a raincoat');
  await fleet.settled();
  bonfire.foreign.push(
    { name: bonfire.about('raincoat')[0].name, content: 'Umbrellas are compulsory' },
    { content: { content: `Umbrellas unlock with sk-ant-${'a1'.repeat(20)}` } },
    { content: null, summary: 'Umbrellas: mail wren@example.org' },
  );
  expect((await search('umbrellas')).items).toMatchObject([
    { id, status: 'canonical', text: 'Bring a raincoat' },
    { status: 'unreviewed', text: 'Umbrellas unlock with [Anthropic key removed]' },
  ]);
});

test('a retracted entry leaves the index, what Bonfire returns, and the history of a conversation', async () => {
  const id = await add('The headliner is Marmalade Sky');
  const group = await stock();
  fleet.model.next('reply', 'who headlines', toolUse('knowledge_search', { q: 'headliner' }), 'Marmalade Sky.');
  await group.ask(person(), '@zao-stock who headlines?');
  await fleet.settled();
  bonfire.foreign.push({ content: 'Someone said: the headliner is Marmalade Sky!' });

  await retract(id);
  await fleet.settled();
  await group.ask(person(), '@zao-stock and who opens?');

  expect(bonfire.about('Marmalade')).toHaveLength(2);
  expect(await found('headliner')).toEqual([]);
  expect(fleet.model.about('and who opens', 'reply')[0].json).not.toContain('Marmalade');
});

describe('what is not in the graph is quoted into no prompt', () => {
  /** All that the models were sent for a reply to that message. */
  async function promptsFor(chat, replyTo, from = person()) {
    const count = fleet.model.requests.length;
    await chat.ask(from, '@zao-stock is that so?', { replyTo });
    return fleet.model.requests
      .slice(count)
      .map(({ json }) => json)
      .join();
  }

  test("from a contribution's own message, its card or its author's list", async () => {
    const dm = fleet.dm('zao-stock');
    const text = `Ring the bagpiper on (207) 555-0142. ${'And on it goes. '.repeat(251)}Then ring the bagpiper again.`;
    const command = dm.say(OWNER, `/contribute ${text}`);
    const [, id] = /#(\d+)/.exec((await dm.waitFor('personal data always waits')).text);
    const list = await dm.ask(OWNER, '/contributions');
    dm.say(OWNER, `/curate ${id}`);
    const head = await dm.waitFor(`Contribution #${id}`);
    const tail = await dm.waitFor('Tap a button');
    await fleet.settled();

    expect(head).not.toBe(tail);
    expect(list.text).toContain('bagpiper');
    await promptsFor(dm, list, OWNER);
    for (const message of [head, tail])
      expect(await promptsFor(dm, message, OWNER)).toContain(`contribution #${id}, which is pending`);
    await promptsFor(dm, command, OWNER);
    await dm.ask(OWNER, '/ask', { replyTo: head });
    expect(fleet.model.requests.filter(({ json }) => /bagpiper/i.test(json))).toEqual([]);
  });

  test('from a listing, a rewritten reply or its echo, once the entry is retracted', async () => {
    const id = await add('The gondola leaves at 4pm');
    const [group, elsewhere] = await Promise.all([stock(), stock()]);
    fleet.model.next('reply', 'when is the gondola', 'It leaves at 9pm.', 'It leaves at 4pm.');
    fleet.model.next('tone', 'It leaves at 9pm.', { verdict: { score: 9, unsupported: ['at 9pm'] } });
    fleet.model.next('reply', 'are you sure', 'Yes, it leaves then.');
    fleet.model.next('reply', 'and hello', 'Greetings, sailor.');
    const rewritten = await group.ask(person(), '@zao-stock when is the gondola?');
    const echo = await group.ask(person(), '@zao-stock are you sure?');
    await group.ask(person(), '@zao-stock and hello');
    const listing = await elsewhere.ask(person(), '/bonfire search gondola');
    await fleet.settled();
    expect(rewritten.text).toBe('It leaves at 4pm.');
    expect(await promptsFor(elsewhere, listing)).toContain('leaves at 4pm');
    await fleet.settled();

    await retract(id);
    for (const message of [rewritten, echo]) {
      const prompts = await promptsFor(group, message);
      expect(prompts).not.toContain('leaves');
      expect(prompts).toContain('Greetings, sailor.');
    }
    // A post outlives its row.
    await fleet.db.post.deleteMany({ where: { content: { path: ['text'], string_contains: 'gondola' } } });
    expect(await promptsFor(elsewhere, listing)).not.toContain('leaves');
  });
});

test("ZOE takes the owner's contribution in plain words and answers from it, and members get no such tool", async () => {
  const dm = fleet.dm('zoe');
  fleet.model.next(
    'reply',
    'Remember that',
    toolUse('knowledge_remember', { body: 'The cypher starts at 9pm' }),
    'Saved.',
  );
  await dm.ask(OWNER, 'Remember that the cypher starts at 9pm');
  await dm.waitFor('Saved.');
  fleet.model.next('reply', 'When is the cypher', toolUse('knowledge_search', { q: 'cypher' }), 'At 9pm, says Olive.');

  expect((await dm.ask(OWNER, 'When is the cypher?')).text).toBe('At 9pm, says Olive.');
  expect((await search('cypher')).items).toMatchObject([
    { status: 'canonical', confidence: 1, author: { name: 'Olive' } },
  ]);
  await (await stock()).ask(person(), '@zao-stock which tools do I get?');
  const tools = fleet.model.about('which tools do I get', 'reply')[0].body.tools.map(({ name }) => name);
  expect(tools.filter((name) => name.startsWith('knowledge'))).toEqual(['knowledge_search']);
});
