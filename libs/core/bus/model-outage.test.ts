import { setTimeout as sleep } from 'node:timers/promises';
import { OWNER, person, startFleet, until } from '#testkit';

const AWAY = { error: { status: 529, type: 'overloaded_error', headers: { 'retry-after': '0.2' } } };
const STAGES = ['pre-screen', 'reply', 'tone'];

let fleet, inbox;
beforeAll(async () => {
  fleet = await startFleet({ env: { DAILY_BUDGET_USD: '100' } });
  inbox = fleet.dm('zao-stock');
});
afterAll(() => fleet.close());

const health = async () => (await fleet.api.get('/health').expect(200)).body;
const sentAgo = (seconds) => ({ extra: { date: Math.floor(Date.now() / 1000) - seconds } });
const answered = (group) => group.messages.map(({ replyTo }) => replyTo);
const idsOf = (...messages) => messages.map(({ message_id }) => message_id);

test.each(STAGES)('while the %s is refused, commands pass, and questions keep their order', async (stage) => {
  const group = await fleet.group();
  let isAway = true;
  fleet.model.on(stage, `first ${stage}`, () => (isAway ? AWAY : undefined));
  const first = group.say(person(), `@zao-stock first ${stage}`);
  const help = group.say(person(), '/help');
  const second = group.say(person(), '@zao-stock second');
  const add = group.say(OWNER, '/add Book the stage');
  await until(() => group.messages.length === 2);
  expect(await health()).toMatchObject({ status: 'degraded', troubles: [{ kind: 'model_outage' }] });
  expect((await fleet.api.get('/api/summary')).body.troubles).toHaveLength(1);

  isAway = false;
  await fleet.settled();
  expect(answered(group)).toEqual(idsOf(help, add, first, second));
  expect(await health()).toMatchObject({ status: 'ok', troubles: [] });
});

test('a call that hangs is passed too, at every stage', async () => {
  let release;
  const hung = new Promise((resolve) => (release = resolve));
  const chats = [];
  for (const stage of STAGES) {
    const group = await fleet.group();
    fleet.model.on(stage, `hang ${stage}`, () => hung);
    const said = [`@zao-stock hang ${stage}`, '@zao-stock next', '/help'].map((text) => group.say(person(), text));
    chats.push({ group, said });
  }
  await until(() => chats.every(({ group }) => group.messages.length === 1));
  expect(await health()).toMatchObject({ status: 'degraded', troubles: [{ kind: 'model_outage' }] });
  release();
  await fleet.settled();
  for (const { group, said } of chats) expect(answered(group)).toEqual(idsOf(said[2], said[0], said[1]));
});

test('in normal running a command keeps its place', async () => {
  const group = await fleet.group();
  fleet.model.on('reply', 'think first', () => sleep(1000, 'Done.'));
  const said = [group.say(person(), '@zao-stock think first'), group.say(person(), '/help')];
  await fleet.settled();
  expect(answered(group)).toEqual(idsOf(...said));
});

test('requests that outlast an outage get a reason at every stage, and the owner hears of it once', async () => {
  const groups = await Promise.all(STAGES.map(() => fleet.group()));
  const before = inbox.messages.length;
  for (const [n, stage] of STAGES.entries()) {
    fleet.model.on(stage, `old ${stage}`, AWAY);
    groups[n].say(person(), `@zao-stock old ${stage}`, sentAgo(895));
  }
  groups[0].say(OWNER, '/research parking in Ellsworth', sentAgo(895));
  await fleet.settled();

  const outcomes = await Promise.all(STAGES.map(async (stage) => (await fleet.turn(`old ${stage}`)).outcome));
  expect(outcomes).toEqual(['too_old', 'too_old', 'too_old']);
  expect(groups.map(({ texts }) => texts.toSorted())).toEqual([
    [expect.stringContaining('your /research in time'), expect.stringContaining('your message in time')],
    [expect.stringContaining('your message in time')],
    [expect.stringContaining("couldn't check my answer")],
  ]);
  expect(inbox.texts.slice(before)).toEqual([expect.stringContaining('model service is not answering')]);
  await groups[0].ask(person(), '@zao-stock back again');
});

test('a reminder passes a post that waits to be judged', async () => {
  const group = await fleet.group();
  await group.ask(OWNER, '/announce');
  for (const kind of [...STAGES, 'structured']) fleet.model.on(kind, 'From a feed', AWAY);
  const post = (subject, source) => {
    const times = { at: new Date(), until: new Date(Date.now() + 6000) };
    return { bot: 'zao-stock', subject, slot: 'a', content: { text: subject, source }, ...times };
  };
  await fleet.db.scheduledPost.createMany({ data: [post('From a feed', 'outside'), post('Load-in', 'code')] });
  await fleet.runJobs('schedule.send');
  await group.waitFor('Load-in');
  await fleet.settled();
  expect(group.texts.slice(1)).toEqual(['Load-in']);
});

test('a member hears once of a backlog that is too old', async () => {
  const [group, member] = [await fleet.group(), person()];
  for (const n of [1, 2, 3]) group.say(member, `@zao-stock yesterday ${n}`, sentAgo(86_400));
  await fleet.settled();
  expect(group.texts).toEqual([expect.stringContaining('send it again')]);
});

test.each(['pre-screen', 'tone'])(
  'a turn that is set aside at the %s gets a reason, and stays replayable',
  async (stage) => {
    const group = await fleet.group();
    fleet.model.on(stage, `broken ${stage}`, 'not a verdict');
    const said = group.say(person(), `@zao-stock broken ${stage}`);
    const { id } = await fleet.turn(`broken ${stage}`);
    expect(group.messages).toMatchObject([{ text: expect.stringContaining('went wrong'), replyTo: said.message_id }]);
    expect((await fleet.api.get(`/api/turns/${id}`)).body).toMatchObject({
      outcome: 'failed',
      failedWorkId: expect.any(Number),
    });
  },
);
