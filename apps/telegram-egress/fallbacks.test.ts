import { OWNER, person, startFleet, until } from '#testkit';

let fleet, inbox;
beforeAll(async () => {
  fleet = await startFleet();
  inbox = fleet.dm('zao-stock');
});
beforeEach(async () => {
  await fleet.settled();
  inbox.messages.length = 0;
});
afterAll(() => fleet.close());

const refusal = (description) => ({ code: 400, description: `Bad Request: ${description}` });

async function homeGroup(topic) {
  const group = await fleet.group({ forum: true });
  await group.ask(OWNER, '/announce', { topic });
  group.messages.length = 0;
  return group;
}

async function remind(text, lastsMs = 600_000) {
  const times = { at: new Date(Date.now() - 1000), until: new Date(Date.now() + lastsMs) };
  const content = { text, source: 'code' };
  await fleet.db.scheduledPost.create({ data: { bot: 'zao-stock', subject: text, slot: 'a', content, ...times } });
  await fleet.runJobs('schedule.send');
}

test.each(['message thread not found', 'TOPIC_CLOSED'])('on "%s", reminders go to General', async (description) => {
  const group = await homeGroup(12);
  fleet.telegram.sabotage(({ params }) =>
    Number(params.chat_id) === group.id && params.message_thread_id ? refusal(description) : undefined,
  );
  await remind(`Load-in ${group.id}`);
  await remind(`Doors ${group.id}`);
  await fleet.settled();
  expect(group.messages).toMatchObject([
    { text: `Load-in ${group.id}`, topic: undefined },
    { text: `Doors ${group.id}`, topic: undefined },
  ]);
  expect(inbox.texts).toEqual([expect.stringContaining('/announce')]);
});

test('while the bot is out of its group, a reminder waits for it, and one that runs out is reported', async () => {
  const group = await homeGroup();
  const bot = group.bots.pop();
  await remind('Sound check', 4000);
  await remind('Curfew');
  await inbox.waitFor('cannot post in');
  group.bots.push(bot);
  await group.waitFor('Curfew');
  expect((await inbox.waitFor('did not go out')).text).toContain('Sound check');
  expect(group.texts).toEqual(['Curfew']);
});

test('a reminder that Telegram refuses for good is reported', async () => {
  const group = await homeGroup();
  fleet.telegram.failNext('sendMessage', group, refusal('something new'));
  await remind('Line-up');
  expect((await inbox.waitFor('did not go out')).text).toMatch(/something new[^]*Line-up/);
});

test('a reminder whose time ran out before it could be sent is reported once', async () => {
  const group = await homeGroup();
  await remind('Long gone', -500);
  await fleet.runJobs('schedule.send');
  await fleet.settled();
  expect([group.texts, inbox.texts]).toEqual([[], [expect.stringContaining('missed a scheduled post')]]);
});

test('a refused retraction alerts the owner, and does not show as sent until it has applied', async () => {
  const group = await fleet.group();
  await group.ask(person(), '@zao-stock take this back');
  const { id } = await fleet.db.post.findFirst({ where: { turnId: (await fleet.turn('take this back')).id } });
  const isListed = async (status) =>
    (await fleet.api.get(`/api/posts?status=${status}`)).body.items.find((post) => post.id === id)?.status;

  fleet.telegram.failNext('editMessageText', group, refusal("message can't be edited"));
  await fleet.api.post(`/api/posts/${id}/retract`).expect(200);
  await inbox.waitFor('may still show its old text');
  await fleet.settled();
  expect([await isListed('sent'), await isListed('edit_failed')]).toEqual([undefined, 'edit_failed']);
  expect((await fleet.turn('take this back')).reply).toBe(group.texts[0]);

  await fleet.api.post(`/api/posts/${id}/retract`).expect(200);
  await fleet.settled();
  expect((await fleet.turn('take this back')).reply).toBe('This message was retracted.');
  expect([group.texts, await isListed('sent')]).toEqual([['This message was retracted.'], 'sent']);
});

test('a correction of a reply is shown as it was typed', async () => {
  const group = await fleet.group();
  await group.ask(person(), '@zao-stock who won?');
  const { id } = await fleet.db.post.findFirst({ where: { turnId: (await fleet.turn('who won?')).id } });
  await fleet.api.post(`/api/posts/${id}/correct`).send({ text: '> Kai\n# 2 *was* Wren' }).expect(200);
  await fleet.settled();

  expect(group.texts).toEqual(['> Kai\n# 2 *was* Wren']);
});

test('a reply that is already written stays unsent once its group is disallowed', async () => {
  const group = await fleet.group();
  let release;
  fleet.model.next('tone', 'too late now', new Promise((resolve) => (release = resolve)));
  group.say(person(), '@zao-stock too late now');
  await until(() => fleet.model.about('too late now', 'tone').length);
  await group.ask(OWNER, '/disallow');
  release();
  expect((await fleet.turn('too late now')).outcome).toBe('silenced');
  expect(group.texts).toEqual(['This group is no longer admitted.']);
});
