// What every channel must do. A new channel adds a driver here.
import { CHANNELS } from '#catalog';
import { Channels } from '#channel';
import { Settings } from '#config';
import { OWNER, person, startFleet, toolUse, until } from '#testkit';
import { withoutServers } from '../../apps/cli/core.js';

const BOT = 'zao-stock';
let fleet;
beforeAll(async () => {
  fleet = await startFleet({ bots: { [BOT]: { triggers: { limits: { replies: { max: 100 } } } } } });
  await fleet.dm(BOT).ask(OWNER, '/help');
});
afterAll(() => fleet.close());

/**
 * Each opens a team's group, and acts in it as the owner or a member. `tap` taps a post's first button and returns the
 * toast. `posts` is what the bot shows there, oldest first.
 */
const DRIVERS = {
  async telegram() {
    const group = await fleet.group({ team: true });
    const people = { owner: OWNER, member: person() };
    const styled = ({ text, entities }) =>
      entities.map(({ type, offset, length }) => [type, text.slice(offset, offset + length)]);
    return {
      say: (as, text, post) => group.say(people[as], post ? text : `@${BOT} ${text}`, { replyTo: post?.raw }),
      tap: (as, { raw }) => group.tap(people[as], raw, raw.buttons[0]),
      posts: () => group.messages.map((raw) => ({ raw, text: raw.text, styles: styled(raw) })),
    };
  },

  playground() {
    const route = `/api/playground/${BOT}`;
    const send = (what, body) =>
      fleet.api
        .post(`${route}/${what}`)
        .send({ room: 'team', ...body })
        .expect(200);
    const lines = async () => (await fleet.api.get(`${route}/messages?room=team`)).body.items;
    return {
      say: (as, text, post) => send('messages', { as, text, replyTo: post?.raw.id }),
      async tap(as, { raw }) {
        await send('taps', { as, postId: raw.id, data: raw.buttons[0][0].data });
        await fleet.settled();
        return (await lines()).find(({ kind }) => kind === 'tap').toast;
      },
      posts: async () =>
        (await lines())
          .filter(({ kind }) => kind === 'post')
          .toReversed()
          .map((raw) => ({
            raw,
            text: raw.spans.map(({ text }) => text).join(''),
            styles: raw.spans.flatMap(({ text, styles }) => styles.map((style) => [style, text])),
          })),
    };
  },
};

test('every channel of the catalog has a driver', () => {
  expect(Object.keys(DRIVERS)).toHaveLength(CHANNELS.length);
});

describe.each(Object.keys(DRIVERS))('%s', (name) => {
  let room;
  beforeAll(async () => {
    room = await DRIVERS[name]();
  });

  const shown = (words) =>
    until(async () => (await room.posts()).findLast(({ text }) => text.includes(words)), `a post with "${words}"`);
  async function ask(question, answer) {
    fleet.model.next('reply', `${question} on ${name}`, answer);
    await room.say('member', `${question} on ${name}`);
  }

  test('an answer is shown with its styles, and markup stays text', async () => {
    await ask('where is the stage', 'By the **harbour**, past `<gate>`');
    expect(await shown('By the')).toMatchObject({
      text: 'By the harbour, past <gate>',
      styles: [
        ['bold', 'harbour'],
        ['code', '<gate>'],
      ],
    });
  });

  test('a long answer arrives whole and in order', async () => {
    const words = Array.from({ length: 900 }, (_, n) => `lamp${n}`);
    await ask('list the lamps', words.join(' '));
    await shown(words.at(-1));
    const parts = (await room.posts()).filter(({ text }) => text.startsWith('lamp'));
    expect(parts.flatMap(({ text }) => text.split(' '))).toEqual(words);
  });

  test("a command runs with its sender's rights", async () => {
    await room.say('member', '/pause');
    expect((await shown('Only the owner')).text).toBe('Only the owner can do that.');
  });

  test('a reply to a post reaches its bot, and the model sees the post', async () => {
    await ask('when is sound check', 'Right after lunch.');
    await room.say('member', `how long after, on ${name}?`, await shown('Right after lunch.'));
    await shown(`how long after, on ${name}?`);
    const call = fleet.model.about(`how long after, on ${name}?`).find(({ kind }) => kind === 'reply');
    expect(JSON.stringify(call)).toMatch(/being replied to.{0,80}Right after lunch/);
  });

  test('a secret is removed before the message is stored', async () => {
    await room.say('member', `my ${name} key is ghp_${'x1'.repeat(18)}`);
    expect((await fleet.turn(`my ${name} key`)).text).toBe(`my ${name} key is [GitHub token removed]`);
  });

  test('an edit replaces what a post shows', async () => {
    await ask('what is the fee', 'It is free for lanterns.');
    const turn = await shown('free for lanterns').then(() => fleet.turn(`the fee on ${name}`));
    const [{ id }] = (await fleet.api.get(`/api/turns/${turn.id}`)).body.posts;
    await fleet.api.post(`/api/posts/${id}/correct`).send({ text: 'It is free for everyone.' }).expect(200);
    await shown('free for everyone');
    expect((await room.posts()).filter(({ text }) => text.includes('It is free'))).toHaveLength(1);
  });

  test("a tap runs with the tapper's rights, and is answered with a toast", async () => {
    // Another member's words are in the conversation, so the model's write needs the owner's tap.
    const title = `Rake the field on ${name}`;
    await ask('is there shade', 'Under the oaks.');
    await shown('Under the oaks.');
    fleet.model.next('reply', `note that on ${name}`, toolUse('tasks_save', { title }), 'Noted.');
    await room.say('owner', `note that on ${name}`);
    const card = await shown('shall I do this?');

    expect(await room.tap('member', card)).toBe('That is not yours to decide.');
    await room.tap('owner', card);
    await until(async () => (await fleet.api.get(`/api/records/${BOT}/tasks`)).text.includes(title), 'the task');
  });

  test("the ids of its people and chats lead back to them, and are no other channel's", async () => {
    await room.say('member', `who am I on ${name}`);
    const { userId, chatId } = await fleet.turn(`who am I on ${name}`);
    const group = await fleet.db.chat.findUnique({ where: { id: chatId } });
    const { address, externalId, sandbox } = group;
    const channels = await withoutServers(new Settings(fleet.env), (core) => core.get(Channels));
    const chatsFor = (reference) => channels.all.flatMap((channel) => channel.chatFor(reference) ?? []);

    expect(chatsFor(userId)).toMatchObject([{ channel: name, kind: 'dm', sandbox }]);
    expect(chatsFor(address)).toMatchObject([{ channel: name, kind: 'group', externalId, sandbox }]);
    const dm = channels.chatFor(userId);
    expect(channels.isDmOf(dm, userId)).toBe(true);
    expect(channels.isDmOf(group, userId)).toBe(false);
    for (const other of channels.all.filter((channel) => channel.name !== name))
      expect(channels.isDmOf({ ...dm, channel: other.name }, userId)).toBe(false);
  });
});
