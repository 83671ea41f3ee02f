import { OWNER, person, startFleet, until } from '#testkit';

const bots = { 'zao-stock': {}, wavewarz: {} };
let fleet;
beforeAll(async () => {
  fleet = await startFleet({ bots });
});
afterAll(() => fleet.close());

describe('a fleet with no owner', () => {
  let unowned;
  beforeAll(async () => {
    unowned = await startFleet({ bots, env: { OWNER_USER_ID: undefined } });
  });
  afterAll(() => unowned.close());

  test('the code from the terminal makes one owner, once', async () => {
    const code = /\/claim (\w+)/.exec(unowned.output)[1];
    const rival = person();
    for (const typo of ['WRONG', 'WRONGER'])
      expect((await unowned.dm('zao-stock', rival).ask(rival, `/claim ${typo}`)).text).toContain('wrong');
    expect((await unowned.dm('zao-stock').ask(OWNER, `/claim ${code.toLowerCase()}`)).text).toContain(
      'You own this fleet',
    );
    expect((await unowned.dm('wavewarz', rival).ask(rival, `/start ${code}`)).text).toContain('has been used');

    const group = unowned.telegram.group(['zao-stock']);
    await group.ask(OWNER, '/allow');
    expect((await group.ask(rival, '@zao-stock hello')).text).toBe('You said: hello');
  });
});

test('a group is ignored, and its words are not kept, until the owner admits it', async () => {
  const calls = fleet.model.requests.length;
  const group = fleet.telegram.group(['zao-stock', 'wavewarz']);
  const member = person();
  group.say(member, '@zao-stock a private remark');
  group.say(member, '/allow');
  group.say({ ...OWNER, id: 1087968824, is_bot: true }, '/allow', { extra: { sender_chat: group.chat } });
  await fleet.settled();
  expect(group.texts).toEqual([expect.stringContaining('Remain anonymous')]);
  expect(fleet.model.requests.slice(calls)).toEqual([]);
  expect(await fleet.db.turn.count({ where: { text: { contains: 'private remark' } } })).toBe(0);

  await group.ask(OWNER, '/allow');
  expect((await group.ask(member, '@wavewarz hello')).text).toBe('You said: hello');

  await group.ask(OWNER, '/disallow');
  group.say(member, '@wavewarz still there?');
  await fleet.settled();
  expect(group.texts).toHaveLength(4);
});

test('/grant gives a role to the person replied to, and /ungrant takes it back', async () => {
  const group = await fleet.group({ bots: ['zao-stock'] });
  const ada = person('Ada');
  const dm = fleet.dm('zao-stock', ada);
  const hello = group.say(ada, 'hello all');
  expect((await group.ask(ada, '/grant editor', { replyTo: hello })).text).toBe('Only the owner can do that.');
  expect((await group.ask(OWNER, '/grant editor')).text).toContain('as a reply');
  expect((await group.ask(OWNER, '/grant king', { replyTo: hello })).text).toContain('choose user, editor');

  expect((await group.ask(OWNER, '/grant Editor', { replyTo: hello })).text).toBe('Ada is now an editor of zao-stock.');
  expect((await dm.ask(ada, 'in private')).text).toBe('You said: in private');
  await group.ask(OWNER, '/ungrant editor', { replyTo: hello });
  expect((await dm.ask(ada, 'and now')).text).toContain('not in private');
});

test("/announce marks the chat and topic for that bot's own posts", async () => {
  const forum = await fleet.group({ forum: true });
  const answer = await forum.ask(OWNER, '/announce@wavewarz', { topic: 7 });
  expect(answer.topic).toBe(7);
  const marked = await fleet.db.botState.findMany({ where: { homeTopic: 7 } });
  expect(marked.map(({ name }) => name)).toEqual(['wavewarz']);
});

test("/help and Telegram's menu list only what a person can use", async () => {
  const group = await fleet.group({ bots: ['zao-stock'] });
  expect((await group.ask(person(), '/help')).text).not.toContain('/allow');
  expect((await group.ask(OWNER, '/help')).text).toContain('/allow [team] – Admit this group');
  const { menu } = await until(
    () => fleet.telegram.bot('zao-stock').menu.length > 0 && fleet.telegram.bot('zao-stock'),
  );
  expect(menu.map(({ command }) => command)).toContain('help');
  expect(menu.map(({ command }) => command)).not.toContain('grant');
});

test('a paused bot calls no model and says so once, while its commands and the other bots work', async () => {
  const group = await fleet.group();
  const member = person();
  await group.ask(OWNER, '/pause zao-stock');
  expect((await group.ask(member, '@zao-stock while paused')).text).toContain('read-only');
  group.say(member, '@zao-stock while paused again');
  expect((await group.ask(member, '/help@zao-stock')).text).toContain("I'm zao-stock");
  expect((await group.ask(member, '@wavewarz and you?')).text).toBe('You said: and you?');
  expect(fleet.model.about('while paused')).toEqual([]);

  await group.ask(OWNER, '/resume@zao-stock');
  expect((await group.ask(member, '@zao-stock back?')).text).toBe('You said: back?');
});

test('with several bots in a group, a bare /grant is for all of them, and a bare /pause asks which', async () => {
  const group = await fleet.group();
  await fleet.settled();
  const replyTo = group.say(person('Bo'), 'hello');
  expect((await group.ask(OWNER, '/grant editor', { replyTo })).text).toBe(
    'Bo is now an editor of wavewarz, zao-stock.',
  );
  expect((await group.ask(OWNER, '/pause')).text).toContain('say which');
});
