import { OWNER, person, startFleet } from '#testkit';

const EDITOR = person('Edith');

let fleet;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': { env: { EDITORS: String(EDITOR.id) } }, wavewarz: {} } });
});
afterAll(() => fleet.close());

const bothBots = (options) => fleet.group({ bots: ['zao-stock', 'wavewarz'], ...options });

/** Every answer to a message, as "bot: text". */
async function answers(group, from, text, options) {
  const before = group.messages.length;
  group.say(from, text, options);
  await fleet.settled();
  return group.messages.slice(before).map((message) => `${message.bot.name}: ${message.text}`);
}

test.each(['supergroup', 'group'])("in a %s, a command that replies to a bot is that bot's", async (type) => {
  const group = await bothBots({ type });
  for (const bot of group.bots) {
    const replyTo = await group.ask(OWNER, `/status@${bot.user.username}`);
    for (const title of ['Tape', 'Rope'])
      expect(await answers(group, OWNER, `/add ${title}`, { replyTo })).toEqual([
        expect.stringMatching(`^${bot.name}: Added task`),
      ]);
  }
});

test('a reply to a bot that lacks the command goes to the bot that has it', async () => {
  const group = await bothBots();
  const replyTo = await group.ask(OWNER, '/countdown');
  expect(await answers(group, OWNER, '/battle next', { replyTo })).toEqual(['wavewarz: No battle is on the calendar.']);
});

test("a bare write that could be either bot's changes nothing, and asks each time", async () => {
  const group = await bothBots();
  const before = await fleet.db.recordRow.findMany();
  for (const command of ['/add Posters', '/add Flyers', '/close 1', '/task remove 1'])
    expect(await answers(group, OWNER, command)).toEqual([
      expect.stringContaining('Is that for wavewarz or zao-stock?'),
    ]);
  expect(await fleet.db.recordRow.findMany()).toEqual(before);
  expect(await answers(group, OWNER, '/add Flyers @wavewarz')).toEqual([
    expect.stringMatching(/^wavewarz: Added .* Flyers$/),
  ]);
});

test('a bare write asks when Telegram cannot say who is in the group', async () => {
  const group = await bothBots();
  const before = await fleet.db.recordRow.findMany();
  fleet.telegram.failNext('getChatMember', group, { code: 502, description: 'Bad Gateway' });
  expect(await answers(group, OWNER, '/add Posters')).toEqual([expect.stringContaining('Is that for')]);
  expect(await fleet.db.recordRow.findMany()).toEqual(before);
});

test('a bare write runs when only one bot is in the group, or only one takes it from the sender', async () => {
  const alone = await fleet.group({ bots: ['wavewarz'] });
  expect(await answers(alone, OWNER, '/add Mics')).toEqual([expect.stringContaining('wavewarz: Added task')]);
  expect(await answers(await bothBots(), EDITOR, '/add Ice')).toEqual([
    expect.stringContaining('zao-stock: Added task'),
  ]);
});

test('a collection without a command word has no command', async () => {
  const group = await bothBots();
  expect(await answers(group, OWNER, '/undefined')).toEqual([]);
  expect(group.bots[1].menu.map(({ command }) => command)).toEqual(expect.arrayContaining(['sprint']));
  expect(group.bots[1].menu.map(({ command }) => command)).not.toContain('undefined');
});
