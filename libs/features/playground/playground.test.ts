import { OWNER, startFleet } from '#testkit';

let fleet;
let ownersDm;
beforeAll(async () => {
  const triggers = { breaker: { rejections: 1 }, limits: { replies: { max: 50 } } };
  fleet = await startFleet({ bots: { 'zao-stock': { triggers } } });
  ownersDm = fleet.dm('zao-stock');
  await ownersDm.ask(OWNER, '/help');
});
async function expectNothingOnTelegram() {
  expect(ownersDm.messages).toHaveLength(1);
  const chats = await fleet.db.chat.findMany({ where: { channel: 'telegram' } });
  expect(await fleet.db.post.count({ where: { chatId: { in: chats.map(({ id }) => id) } } })).toBe(1);
}
afterEach(expectNothingOnTelegram);
afterAll(() => fleet.close());

const route = (bot, what = 'messages') => `/api/playground/${bot}/${what}`;
const textOf = (line) => line.text ?? line.toast ?? line.spans?.map(({ text }) => text).join('');
const read = async ({ bot, ...query }) => (await fleet.api.get(route(bot)).query(query).expect(200)).body;

/** Says it, and answers with the room's newest line once the fleet is done. */
async function say({ bot, ...seat }, text, replyTo) {
  await fleet.api
    .post(route(bot))
    .send({ ...seat, text, replyTo })
    .expect(200);
  await fleet.settled();
  return (await read({ bot, ...seat })).items[0];
}

const ownerInGroup = { bot: 'zao-stock', room: 'group', as: 'owner' };
const memberInGroup = { ...ownerInGroup, as: 'member' };

test('a bot with no token answers through every check, with its Markdown as styles', async () => {
  fleet.model.next('reply', 'hello arena', 'Hello **big <b>_arena_</b>**');
  const post = await say({ bot: 'wavewarz' }, 'hello arena');

  expect(textOf(post)).toBe('Hello big <b>arena</b>');
  expect(post.spans).toContainEqual({ text: 'arena', styles: ['bold', 'italic'] });
  expect(fleet.model.about('hello arena').map(({ kind }) => kind)).toEqual(expect.arrayContaining(['reply', 'tone']));
  expect((await read({ bot: 'magnetiq' })).items).toEqual([]);
});

test("a member has a member's rights, until the owner grants more by a reply", async () => {
  const memberInTeam = { ...memberInGroup, room: 'team' };
  expect(textOf(await say(memberInTeam, '/pause'))).toBe('Only the owner can do that.');
  expect(textOf(await say({ ...memberInGroup, room: 'dm' }, 'a private word'))).toMatch(/not in private/);

  const asked = (await read(memberInTeam)).items.find(({ kind }) => kind === 'message');
  await say({ ...ownerInGroup, room: 'team' }, '/grant user', asked.id);
  expect(textOf(await say({ ...memberInGroup, room: 'dm' }, 'another word'))).toBe('You said: another word');
});

test('only the team room counts as a team group', async () => {
  expect(textOf(await say(ownerInGroup, '/spend'))).toMatch(/team group only/);
  expect(textOf(await say({ ...ownerInGroup, room: 'team' }, '/spend'))).toMatch(/This month/);
});

test('a silenced reply is not shown, and does not open the breaker', async () => {
  fleet.model.on('tone', 'sulk', { verdict: { score: 1 } });
  await say(memberInGroup, 'please sulk');
  const [notice, line] = (await read(memberInGroup)).items;

  expect(textOf(notice)).toContain('did not pass my checks');
  expect(line).toMatchObject({ kind: 'message', text: 'please sulk', outcome: 'silenced' });
  const { items } = (await fleet.api.get('/api/bots')).body;
  expect(items.find(({ name }) => name === 'zao-stock')).toMatchObject({
    status: 'active',
    breaker: { rejections: 0 },
  });
});

test("a card's buttons and replies work, for whoever may decide", async () => {
  const supervise = (supervised) => fleet.api.put('/api/bots/zao-stock/supervision').send({ supervised }).expect(200);
  await supervise(true);
  const card = await say(memberInGroup, 'is there parking?');
  const { data } = card.buttons.flat().find(({ label }) => label === 'Send');
  const tap = async (as) => {
    await fleet.api.post(route('zao-stock', 'taps')).send({ room: 'group', as, postId: card.id, data }).expect(200);
    await fleet.settled();
    return (await read(ownerInGroup)).items.map(textOf);
  };

  const refused = await tap('member');
  expect(refused[0]).toBe('That is not yours to decide.');
  expect(refused).not.toContain('You said: is there parking?');
  expect(await tap('owner')).toContain('You said: is there parking?');

  const second = await say(memberInGroup, 'is there shade?');
  // Whichever bot is chosen, a reply goes to the one that posted.
  expect(textOf(await say({ ...ownerInGroup, bot: 'zoe' }, 'n', second.id))).toBe('Rejected.');
  await supervise(false);
});

test('pages hold every line once', async () => {
  for (const n of [1, 2, 3, 4]) await say(ownerInGroup, `line ${n}`);
  const all = (await read(ownerInGroup)).items;
  const paged = [];
  let cursor;
  do {
    const page = await read({ ...ownerInGroup, limit: 3, cursor });
    paged.push(...page.items);
    cursor = page.next;
  } while (cursor);

  expect(all.length).toBeGreaterThan(6);
  expect(paged).toEqual(all);
});

test("/announce cannot take a live bot's posts off Telegram", async () => {
  expect(textOf(await say(ownerInGroup, '/announce'))).toMatch(/off Telegram/);
  expect((await fleet.db.botState.findUnique({ where: { name: 'zao-stock' } })).homeChatId).toBeNull();
});

test('a post from Telegram cannot be tapped or answered, and bad input is refused', async () => {
  const onTelegram = await fleet.db.post.findFirst({ orderBy: { id: 'asc' } });
  const answers = await Promise.all([
    fleet.api.post(route('zao-stock', 'taps')).send({ postId: onTelegram.id, data: 'x' }),
    fleet.api.post(route('zao-stock')).send({ text: 'y', replyTo: onTelegram.id }),
    fleet.api.post(route('nobody')).send({ text: 'hi' }),
    fleet.api.post(route('zao-stock')).send({ text: '  ' }),
    fleet.api.post(route('zao-stock')).send({ text: 'x'.repeat(4097) }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([404, 404, 404, 400, 400]);
});
