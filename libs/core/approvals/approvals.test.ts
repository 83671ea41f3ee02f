import { OWNER, person, startFleet, toolUse, until } from '#testkit';
import { DAY_MS } from '#time';

let fleet, inbox;
beforeAll(async () => {
  fleet = await startFleet({
    bots: { heron: { persona: 'You are Heron.', triggers: { approve_every_post: true } }, wavewarz: {}, zoe: {} },
  });
  inbox = fleet.dm('zoe');
});
afterAll(() => fleet.close());

/** A reply of the supervised bot, waiting in a new group. */
async function draft(words, reader = inbox) {
  const group = await fleet.group({ bots: ['heron'] });
  group.say(person(), `@heron ${words}`);
  const card = await reader.waitFor(`You said: ${words}`);
  await fleet.settled();
  const { items } = (await fleet.api.get('/api/approvals?status=pending')).body;
  return { group, card, path: `/api/approvals/${items.find(({ body }) => body.includes(words)).id}` };
}

test('a checked draft goes out once the owner taps Send, and every copy of the card says what happened', async () => {
  const { group, card } = await draft('is there parking?');
  await fleet.dm('heron').ask(OWNER, '/approvals');
  const copy = await fleet.dm('heron').waitFor('is there parking?');
  expect(fleet.model.about('is there parking?', 'tone')).toHaveLength(1);
  expect(card.text).toMatch(/^heron wants to post in .*, in answer to “is there parking\?”:/);
  expect(group.texts).toEqual([]);

  expect(await inbox.tap(person(), card, 'Send')).toBe('That is not yours to decide.');
  expect(await inbox.tap(OWNER, card, 'Send')).toBe('Approved.');
  await fleet.settled();
  expect(group.texts).toEqual(['You said: is there parking?']);
  for (const { text, buttons } of [card, copy])
    expect([text.split('\n').at(-1), buttons]).toEqual(['Approved by Olive. It was posted.', []]);
  expect((await fleet.turn('is there parking?')).outcome).toBe('answered');
});

test('of decisions that race from every interface, one wins, and the audit log names it', async () => {
  const { group, card, path } = await draft('a race');
  const [send] = card.buttons;
  inbox.say(OWNER, 'y', { replyTo: card });
  await Promise.all([
    inbox.tap(OWNER, card, send),
    fleet.api.post(`${path}/approve`),
    fleet.api.post(`${path}/approve`),
  ]);
  await fleet.settled();
  expect(group.texts).toHaveLength(1);
  await fleet.api.post(`${path}/reject`).expect(409);
  const { items } = (await fleet.api.get('/api/audit').query({ approvalId: path.split('/').at(-1) })).body;
  expect(items.map(({ event }) => event)).toEqual(['succeed', 'approve']);
});

test('"no, don\'t do it" decides nothing, and a plain n rejects', async () => {
  const { group, card, path } = await draft('a doubtful one');
  await inbox.ask(OWNER, "no, don't do it", { replyTo: card });
  await inbox.ask(OWNER, 'y');
  expect((await fleet.api.get(path)).body.status).toBe('pending');
  await inbox.ask(OWNER, 'N', { replyTo: card });
  await fleet.settled();
  expect([group.texts, card.text.split('\n').at(-1)]).toEqual([[], 'Rejected by Olive.']);
  const { body } = await fleet.api.get(`/api/turns/${(await fleet.turn('a doubtful one')).id}`);
  expect(body.posts[0]).toMatchObject({ status: 'silenced', reason: 'Rejected by Olive.', editable: false });
});

test.each(['3. Kai\n2. Wren\n1. Juno', '> 18 only', '# 1 is *not* `free`'])(
  'a draft edited to %j is sent so',
  async (text) => {
    const { group, path } = await draft(`to be edited to ${text.length} characters`);
    await fleet.api.post(`${path}/edit`).send({ text }).expect(200);
    await fleet.api.post(`${path}/approve`).expect(200);
    await fleet.settled();

    expect(group.texts).toEqual([text]);
  },
);

test('an edited draft that is resent enters the history', async () => {
  const { group, path } = await draft('to be resent');
  await fleet.api.post(`${path}/edit`).send({ text: 'Gates open early.' }).expect(200);
  fleet.telegram.failNext('sendMessage', group, 'drop');
  await fleet.api.post(`${path}/approve`);
  await fleet.settled();
  const { id: turnId } = await fleet.turn('to be resent');
  const { id } = await fleet.db.post.findFirst({ where: { turnId, status: 'unknown' } });
  await fleet.api.post(`/api/posts/${id}/resend`).expect(200);
  await fleet.settled();

  expect((await fleet.turn('to be resent')).reply).toBe('Gates open early.');
});

test('an edit voids what was shown before it, and the edited text is what goes out', async () => {
  const { group, card, path } = await draft('needs an edit');
  const [staleSend] = card.buttons;
  await fleet.api
    .post(`${path}/edit`)
    .send({ text: `sk-ant-${'s'.repeat(30)}` })
    .expect(400);
  await inbox.ask(OWNER, 'edit: First edit.', { replyTo: card });
  await fleet.api
    .post(`${path}/edit`)
    .send({ text: 'x'.repeat(5000), revision: 2 })
    .expect(200);
  await fleet.settled();
  await inbox.tap(OWNER, card, staleSend);
  await fleet.api.post(`${path}/approve`).send({ revision: 2 }).expect(409);
  expect(group.texts).toEqual([]);

  const parts = inbox.messages.filter(({ text }) => text.includes('xxx'));
  expect(parts.map(({ text }) => text).join('')).toMatch(/x{5000}/);
  await inbox.tap(OWNER, parts.at(-1), 'Send');
  await fleet.settled();
  expect(group.texts.join('')).toBe('x'.repeat(5000));
});

test.each([
  ['refuses', { code: 400, description: "Bad Request: message can't be edited" }, /An edit did not apply/],
  ['puts off', { code: 502, description: 'Bad Gateway' }, /Telegram does not answer/],
])('a y approves nothing unread when Telegram %s the edit of its card', async (name, fault, trouble) => {
  const { group, card, path } = await draft(`an edit that it ${name}`);
  let isDown = true;
  fleet.telegram.sabotage(({ method }) => (isDown && method === 'editMessageText' ? fault : undefined));
  await fleet.api.post(`${path}/edit`).send({ text: 'Never shown.' }).expect(200);
  await until(async () => {
    const rows = [
      ...(await fleet.db.post.findMany()),
      ...(await fleet.db.work.findMany({ where: { status: 'ready' } })),
    ];
    return rows.some(({ reason, error }) => trouble.test(reason ?? error));
  }, 'the edit to fail');

  const answer = await inbox.ask(OWNER, 'y', { replyTo: card });
  isDown = false;
  expect([answer.text, group.texts]).toEqual([expect.stringContaining('edited after you saw it'), []]);
  await fleet.api.post(`${path}/reject`).expect(200);
});

test('a tap after the card expired runs nothing, and the card says so', async () => {
  const { group, card } = await draft('too late');
  // Without the job that closes expired cards, the tap is what finds that the time is up.
  await fleet.db.work.deleteMany({ where: { message: { path: ['job'], equals: 'approvals.expire' } } });
  await fleet.advance(DAY_MS);
  expect(await inbox.tap(OWNER, card, 'Send')).toContain('expired');
  await until(() => card.buttons.length === 0);
  expect([group.texts, card.text.includes('expired')]).toEqual([[], true]);
});

test('a failed action stays visible, and can be retried', async () => {
  const { group, card } = await draft('fails at first');
  fleet.telegram.failNext('sendMessage', group, {
    code: 400,
    description: 'Bad Request: not enough rights to send text messages to the chat',
  });
  await inbox.tap(OWNER, card, 'Send');
  await until(() => card.text.includes('not enough rights'));
  expect((await fleet.api.get('/api/approvals?status=failed')).body.items).toMatchObject([
    { labels: { approve: 'Retry', reject: 'Give up' } },
  ]);
  await inbox.tap(OWNER, card, 'Retry');
  await until(() => card.text.includes('It was posted.'));
  expect(group.texts).toHaveLength(1);
});

test('two cards survive a restart, and two taps on the second run only the second, once', async () => {
  const [first, second] = [await draft('the first'), await draft('the second')];
  await fleet.restart();
  const [send] = second.card.buttons;
  await Promise.all([inbox.tap(OWNER, second.card, send), inbox.tap(OWNER, second.card, send)]);
  await fleet.settled();
  expect([first.group.texts.length, second.group.texts.length]).toEqual([0, 1]);
  await fleet.api.post(`${first.path}/reject`).expect(200);
});

describe('/away', () => {
  test('hands cards to the deputy until the owner is back', async () => {
    const deputy = person('Dee');
    const cover = fleet.dm('zoe', deputy);
    await cover.ask(deputy, '/start');
    const earlier = await draft('from before');
    expect((await inbox.ask(OWNER, `/away 3d @${deputy.username}`)).text).toContain(
      `Dee (${deputy.id}) gets approvals`,
    );
    const handedOver = await cover.waitFor('from before');

    const { group, card } = await draft('while away', cover);
    await cover.ask(deputy, 'yes', { replyTo: card });
    await until(() => card.text.includes('Approved by Dee. It was posted.'));
    expect(group.texts).toHaveLength(1);
    expect(inbox.texts.join()).not.toContain('while away');
    expect((await cover.ask(deputy, '/resume heron')).text).toContain('active');
    expect((await cover.ask(deputy, '/portal')).text).toContain('Only the owner');

    await inbox.ask(OWNER, '/back');
    expect(await cover.tap(deputy, handedOver, 'Send')).toBe('That is not yours to decide.');
    await fleet.api.post(`${earlier.path}/reject`).expect(200);
  });

  test("a playground's draft goes to neither of them on Telegram", async () => {
    const deputy = person();
    const cover = fleet.dm('zoe', deputy);
    await cover.ask(deputy, '/start');
    for (const text of ['only a rehearsal', `/away 3d ${deputy.id}`])
      await fleet.api.post('/api/playground/heron/messages').send({ room: 'group', text }).expect(200);
    await fleet.settled();
    expect((await fleet.api.get('/api/away')).body.deputyId).toBeNull();

    await inbox.ask(OWNER, `/away 3d ${deputy.id}`);
    await inbox.ask(OWNER, '/approvals');
    await fleet.api.delete('/api/away').expect(200);
    await fleet.settled();
    expect([...inbox.texts, ...cover.texts].join()).not.toContain('rehearsal');
    const { items } = (await fleet.api.get('/api/approvals?status=pending')).body;
    const waiting = items.find(({ body }) => body.includes('rehearsal'));
    expect(waiting).toMatchObject({ body: 'You said: only a rehearsal', inPlayground: true });
    await fleet.api.post(`/api/approvals/${waiting.id}/reject`).expect(200);
  });

  test('what cannot reach the deputy comes to the owner', async () => {
    const deputy = person();
    const cover = fleet.telegram.dm('zoe', deputy);
    await fleet.api
      .put('/api/away')
      .send({ until: '2 weeks', deputy: String(deputy.id) })
      .expect(200);
    cover.started = false;
    const { card } = await draft('unreachable deputy');
    expect(await inbox.tap(OWNER, card, 'Discard')).toBe('Rejected.');
    await fleet.api.delete('/api/away').expect(200);
  });

  test.each([
    ['/away friday', 'Name your deputy'],
    ['/away friday @stranger', "don't know @stranger"],
    ['/away 2020-01-01 777001', 'already passed'],
    ['/away 2099-01-01 777001', 'more than a year'],
    ['/away friday 777001', 'No bot can reach 777001'],
    [`/away friday ${OWNER.id}`, 'That is you'],
  ])('%s is refused', async (command, why) => {
    await fleet.settled();
    expect((await inbox.ask(OWNER, command)).text).toContain(why);
  });
});

describe("a model's write", () => {
  const sprints = (name) => fleet.db.recordRow.count({ where: { data: { path: ['name'], equals: name } } });
  const startSprint = (name) => fleet.model.next('reply', name, toolUse('sprints_new', { name }), 'Noted.');

  test("runs at once on the asker's own words, and never for someone without the right", async () => {
    startSprint('Alpha');
    startSprint('Beta');
    await (await fleet.group({ bots: ['wavewarz'] })).ask(OWNER, '@wavewarz start Alpha');
    await (await fleet.group({ bots: ['wavewarz'] })).ask(person(), '@wavewarz start Beta');
    expect([await sprints('Alpha'), await sprints('Beta')]).toEqual([1, 0]);
  });

  test("needs the asker's tap when someone else's text was in the prompt", async () => {
    const group = await fleet.group({ bots: ['wavewarz'] });
    const stranger = person();
    await group.ask(stranger, '@wavewarz hello');
    startSprint('Gamma');
    group.say(OWNER, '@wavewarz start Gamma');
    const card = await group.waitFor('shall I do this?');
    await group.tap(stranger, card, 'Do it');
    expect(await sprints('Gamma')).toBe(0);
    await group.tap(OWNER, card, 'Do it');
    await until(() => card.text.includes('Approved by Olive') && !card.text.includes('Working'));
    expect(await sprints('Gamma')).toBe(1);
  });

  test.each([
    ['Delta Days', 9, 1],
    ['Free Coins Here', 2, 0],
  ])('is shown in words of its own (%s) only if they pass the tone check', async (name, score, cards) => {
    const group = await fleet.group({ bots: ['wavewarz'] });
    await group.ask(person(), '@wavewarz hello');
    fleet.model.next('reply', `sprint number ${score}`, toolUse('sprints_new', { name }), 'Noted.');
    fleet.model.next('tone', name, { verdict: { score } });
    group.say(OWNER, `@wavewarz start sprint number ${score}`);
    await fleet.settled();
    expect(group.texts.filter((text) => text.includes(name))).toHaveLength(cards);
  });
});
