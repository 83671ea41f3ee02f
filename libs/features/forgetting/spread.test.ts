import { newId } from '#db';
import { consolidate, OWNER, person, startFleet, tablesHolding, teach, until } from '#testkit';
import { HOUR_MS } from '#time';

let fleet, owner;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': { triggers: { limits: { replies: { max: 100 } } } } } });
  owner = fleet.dm('zao-stock');
  await owner.ask(OWNER, '/help');
  fleet.model.on('structured', '', { verdict: { confidence: 1 } });
});
afterAll(() => fleet.close());

async function forget(member) {
  await fleet.settled();
  expect((await fleet.dm('zao-stock', member).ask(member, '/forget yes')).text).toContain('forgotten');
  await fleet.settled();
}

test('/forget only asks, and its button works for the asker alone', async () => {
  const [group, ada, bob] = [await fleet.group(), person('Ada'), person('Bob')];
  await group.ask(ada, '@zao-stock about my wombat');
  const question = await group.ask(ada, '/forget');

  expect(await group.tap(bob, question, 'Forget me')).toContain('the person who asked');
  expect(await group.tap(OWNER, question, 'Forget me')).toContain('the person who asked');
  expect(await tablesHolding(fleet, 'wombat')).toContain('Turn');
  await group.tap(ada, question, 'Forget me');
  await group.waitFor('forgotten 1 message of yours');
  expect(await tablesHolding(fleet, 'wombat')).toEqual([]);
});

test('a question that follows /forget is answered', async () => {
  const [group, ada] = [await fleet.group(), person()];
  group.say(ada, '/forget yes');
  const { message_id } = group.say(ada, '@zao-stock and when do doors open?');

  expect(await fleet.turn('doors open')).toMatchObject({ outcome: 'answered' });
  expect(group.messages.map(({ replyTo }) => replyTo)).toContain(message_id);
});

test("the member's words leave answers to others, refused research and forwards, and other talk stays", async () => {
  const [group, ada, bob] = [await fleet.group(), person('Ada'), person('Bob')];
  await group.ask(ada, '@zao-stock I sleep in the zzvan');
  fleet.model.next('reply', 'where does Ada', 'Her bed is a zzvan.');
  await group.ask(bob, '@zao-stock where does Ada sleep?');
  await group.ask(bob, '@zao-stock she wrote "I sleep in the zzvan", truly');
  await group.ask(bob, '@zao-stock I sleep in the zzvan', {
    extra: { forward_origin: { type: 'hidden_user', sender_user_name: 'Ada', date: 1 } },
  });
  const chatter = group.say(ada, 'My zzlandlord changed the locks');
  fleet.model.next('reply', 'is that legal', 'A zzlandlord may not.');
  await group.ask(bob, '@zao-stock is that legal?', { replyTo: chatter });
  await group.ask(bob, '/contribute', { replyTo: chatter });
  fleet.model.next('reply', 'what about parking', 'Cars go behind the barn.');
  await group.ask(bob, '@zao-stock what about parking?');
  await group.ask(ada, '/research zzlawyer for my eviction');
  await owner.tap(OWNER, await owner.waitFor('zzlawyer'), 'No');
  await group.waitFor('not approved');
  await group.ask(ada, '/research zzshelter nearby');
  expect(await tablesHolding(fleet, 'zzlandlord')).toEqual(expect.arrayContaining(['Entry', 'Turn']));

  await forget(ada);

  for (const word of ['zzvan', 'zzlandlord', 'zzlawyer', 'zzshelter'])
    expect([word, await tablesHolding(fleet, word)]).toEqual([word, []]);
  await group.ask(person(), '@zao-stock one more thing');
  expect(fleet.model.about('one more thing', 'reply')[0].json).toContain('behind the barn');
  expect(await fleet.db.turn.count({ where: { text: 'where does Ada sleep?' } })).toBe(1);
});

test('an answer that is being written for someone else is sent, and then not kept', async () => {
  const [group, ada] = [await fleet.group(), person('Ada')];
  await group.ask(ada, '@zao-stock I keep a zzferret');
  let release;
  fleet.model.on('reply', 'which pet', () => new Promise((resolve) => (release = resolve)));
  group.say(person(), '@zao-stock which pet?');
  await until(() => release, 'the reply to be asked for');
  await fleet.dm('zao-stock', ada).ask(ada, '/forget yes');
  release('A zzferret.');
  await group.waitFor('A zzferret.');

  await until(async () => (await tablesHolding(fleet, 'zzferret')).length === 0, 'the late answer to be erased');
  expect(await fleet.turn('which pet')).toMatchObject({ outcome: 'answered', reply: null });
});

test('a coding request is cancelled and erased', async () => {
  const ada = person('Ada');
  await fleet.group();
  const { id: chatId } = await fleet.db.chat.findFirst({ where: { kind: 'group' } });
  const run = { id: newId(), request: 'fix zzlogin', log: ['zzlogin'], note: 'Queued.', isPrivate: false };
  const task = { bot: 'zao-stock', chatId, topic: 0, repo: 'a/b', title: 'fix zzlogin', branch: 'fix-zzlogin' };
  await fleet.db.codingTask.create({
    data: { ...task, runs: { create: { ...run, requesterId: String(ada.id), requesterName: 'Ada' } } },
  });
  await forget(ada);

  expect(await tablesHolding(fleet, 'zzlogin')).toEqual([]);
  expect((await fleet.db.codingRun.findUnique({ where: { id: run.id } })).status).toBe('cancelled');
});

test('an insight that the owner has rewritten and shared stays', async () => {
  const ada = person('Ada');
  await teach(fleet, await fleet.group({ team: true }), ada, 'The zzgate sticks in rain');
  await fleet.db.candidate.updateMany({ where: { userId: String(ada.id) }, data: { basis: 'team' } });
  await consolidate(fleet);
  const { id } = await fleet.db.insight.findFirst({ where: { text: { contains: 'zzgate' } } });
  await fleet.api.patch(`/api/insights/${id}`).send({ text: 'Use the side entrance when it is wet' }).expect(200);
  await fleet.api.post(`/api/insights/${id}/share`).expect(200);
  await forget(ada);

  expect(await fleet.db.insight.findUnique({ where: { id } })).toMatchObject({ chatId: null, status: 'active' });
  expect(await tablesHolding(fleet, 'zzgate')).toEqual([]);
});

test("the ledger keeps a member's share through /forget, and drops their id after two days", async () => {
  const ada = person('Ada', 918_273_645);
  await (await fleet.group()).ask(ada, '@zao-stock hello');
  await fleet.settled();
  const share = () => fleet.db.budget.findMany({ where: { scope: { endsWith: `/${ada.id}` } } });
  const before = await share();
  await forget(ada);
  await fleet.runJobs('forgetting.expire');
  expect(before).toHaveLength(1);
  expect(await share()).toEqual(before);

  await fleet.advance(49 * HOUR_MS);
  await fleet.runJobs('forgetting.expire');
  expect((await tablesHolding(fleet, String(ada.id))).filter((name) => /Budget|ModelCall/.test(name))).toEqual([]);
});
