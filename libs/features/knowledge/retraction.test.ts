import { consolidate, OWNER, person, startFleet, teach, toolUse, until } from '#testkit';

const WITHDRAWN = 'has just been withdrawn';
const SLOW_DOWN = { code: 429, description: 'Too Many Requests', parameters: { retry_after: 1 } };
let fleet, group, owner;

beforeAll(async () => {
  fleet = await startFleet();
  owner = fleet.dm('zao-stock');
  await owner.ask(OWNER, '/help');
  fleet.model.on('structured', 'the lesson, from', { verdict: { confidence: 1, contradicts: [], repeats: [] } });
});
beforeEach(async () => void (group = await fleet.group()));
afterAll(() => fleet.close());

const post = (path, body) => fleet.api.post(`/api/${path}`).send(body).expect(200);

const supervise = (supervised) => fleet.db.botState.update({ where: { name: 'zao-stock' }, data: { supervised } });

/** Puts a fact in the graph, and answers with the way to retract it. */
async function known(body) {
  const { id } = (await post('contributions', { body })).body;
  return () => post('contributions/decisions', { ids: [id], decision: 'retract' });
}

/** Holds back the model's answer to the next request of that kind that holds these words. */
function held(kind, words, answer) {
  const gate = { isReached: false, isOpen: false };
  fleet.model.on(kind, words, async () => {
    gate.isReached = true;
    await until(() => gate.isOpen);
    return answer;
  });
  return async (meanwhile) => {
    await until(() => gate.isReached);
    await meanwhile();
    gate.isOpen = true;
  };
}

function ask(word) {
  fleet.model.next('reply', `about ${word}`, toolUse('knowledge_search', { q: word }), `The ${word} sleeps upstairs.`);
  return group.say(person(), `@zao-stock tell me about ${word}`);
}

const STOPPED = { notices: 1, wentOut: false, outcome: 'silenced', reply: null };

/** What became of the answer to a question. */
async function fateOf(words, asked) {
  await group.waitFor(WITHDRAWN);
  await fleet.settled();
  const { outcome, reply } = await fleet.turn(words);
  const notices = group.messages.filter(
    ({ text, replyTo }) => text.includes(WITHDRAWN) && replyTo === asked.message_id,
  );
  return { notices: notices.length, wentOut: group.texts.join().includes('upstairs'), outcome, reply };
}

describe('a reply that used a retracted entry does not go out', () => {
  test('while it is being written, and the next question is answered', async () => {
    const retract = await known('The walrus sleeps upstairs');
    const asked = ask('walrus');
    const during = held('reply', 'walrus sleeps', 'The walrus sleeps upstairs.');
    await during(async () => {
      group.say(person(), '@zao-stock good morning');
      await until(() => fleet.db.turn.count({ where: { text: 'good morning' } }));
      await retract();
    });
    expect(await fateOf('walrus', asked)).toEqual(STOPPED);
    expect(group.texts.join()).toContain('good morning');
  });

  test('while /ask is writing it', async () => {
    const retract = await known('The ibex sleeps upstairs');
    const during = held('reply', 'ibex sleeps', 'It sleeps upstairs.');
    const asked = group.say(person(), '/ask ibex');
    await during(retract);
    expect(await fateOf('ibex', asked)).toEqual(STOPPED);
  });

  test('while it is being judged', async () => {
    const retract = await known('The otter sleeps upstairs');
    const during = held('tone', 'otter sleeps', { verdict: { score: 9 } });
    const asked = ask('otter');
    await during(retract);
    expect(await fateOf('otter', asked)).toEqual(STOPPED);
  });

  test('while it waits for approval, and its card closes', async () => {
    const retract = await known('The heron sleeps upstairs');
    await supervise(true);
    const asked = ask('heron');
    const card = await owner.waitFor('heron sleeps');
    await supervise(false);
    await retract();
    expect(await fateOf('heron', asked)).toEqual(STOPPED);
    expect(card.buttons).toEqual([]);
  });

  test('while Telegram turns it away', async () => {
    const retract = await known('The marten sleeps upstairs');
    let [tries, isBusy] = [0, true];
    fleet.telegram.sabotage(({ params }) =>
      isBusy && params.text?.includes('marten') && ++tries ? SLOW_DOWN : undefined,
    );
    const asked = ask('marten');
    await until(() => tries > 0);
    await retract();
    isBusy = false;
    expect(await fateOf('marten', asked)).toEqual(STOPPED);
  });

  test('on Resend, after its delivery was unknown', async () => {
    const retract = await known('The ferret sleeps upstairs');
    fleet.telegram.failNext('sendMessage', group, { code: 502, description: 'Bad Gateway' });
    ask('ferret');
    const alert = await owner.waitFor("can't tell whether");
    await fleet.settled();
    await retract();
    expect(await owner.tap(OWNER, alert, 'Resend')).toContain('cannot be sent again');
    expect(group.texts).toEqual([]);
  });

  test("when it took the entry from the conversation's history", async () => {
    const retract = await known('The lemur sleeps upstairs');
    ask('lemur');
    await group.waitFor('lemur sleeps');
    fleet.model.next('reply', 'say it again', 'As I said, upstairs.');
    const during = held('tone', 'As I said', { verdict: { score: 9 } });
    group.say(person(), '@zao-stock say it again');
    await during(retract);
    await group.waitFor(WITHDRAWN);
    await fleet.settled();
    expect(group.texts.join()).not.toContain('As I said');
  });
});

test("a reply that rests on a member's insight does not go out once they are forgotten", async () => {
  const member = person();
  await teach(fleet, group, member, 'The okapi naps in the loft');
  await consolidate(fleet);
  fleet.model.next('reply', 'where is my okapi', 'Asleep, upstairs.');
  const during = held('tone', 'where is my okapi', { verdict: { score: 9 } });
  const asked = group.say(person(), '@zao-stock where is my okapi');
  await during(async () => {
    for (const step of ['/forget', '/forget yes']) await fleet.dm('zao-stock', member).ask(member, step);
  });
  expect(await fateOf('where is my okapi', asked)).toEqual(STOPPED);
});

test('a reply that is retracted during its checks gets no approval card', async () => {
  const retract = await known('The bison sleeps upstairs');
  await supervise(true);
  const during = held('tone', 'bison sleeps', { verdict: { score: 9 } });
  const asked = ask('bison');
  await during(retract);
  expect(await fateOf('bison', asked)).toEqual(STOPPED);
  await supervise(false);
  expect(owner.texts.join()).not.toContain('tell me about bison');
});

test('a reply that used another entry still goes out', async () => {
  const retract = await known('Badgers dig at night');
  await known('The stoat sleeps upstairs');
  const during = held('tone', 'stoat sleeps', { verdict: { score: 9 } });
  ask('stoat');
  await during(retract);
  await fleet.settled();
  expect(group.texts).toEqual(['The stoat sleeps upstairs.']);
});

test.each([
  ['retired', 'gecko', ({ id }) => post(`insights/${id}/retire`)],
  ['reworded', 'tapir', ({ id }) => fleet.api.patch(`/api/insights/${id}`).send({ text: 'It has left.' }).expect(200)],
])('a reply that rests on an insight does not go out once that is %s', async (_, word, change) => {
  const lesson = `The ${word} sleeps upstairs`;
  await owner.ask(OWNER, `/remember ${lesson}`).then((noted) => owner.tap(OWNER, noted, 'Share with every bot'));
  await consolidate(fleet);
  fleet.model.next('reply', `where is my ${word}`, 'Asleep, upstairs.');
  const during = held('tone', `where is my ${word}`, { verdict: { score: 9 } });
  const asked = group.say(person(), `@zao-stock where is my ${word}`);
  await during(async () => change(await fleet.db.insight.findFirstOrThrow({ where: { text: lesson } })));
  expect(await fateOf(`where is my ${word}`, asked)).toEqual(STOPPED);
});
