import { OWNER, person, startFleet } from '#testkit';

let fleet;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': {}, wavewarz: {}, zoe: {} } });
});
afterAll(() => fleet.close());

test.each([
  ['a forbidden phrase', 'What a **Great** question!', 'forbidden phrase'],
  ['a secret', `Use sk-ant-${'k'.repeat(30)}`, 'secret'],
  ['a secret that Markdown breaks up', `Use sk-ant-**${'k'.repeat(30)}**`, 'secret'],
  ['a low tone score', 'Whatever, figure it out.', 'too curt'],
])('a draft with %s is written once more, with the reason and no tools', async (name, draft, reason) => {
  const group = await fleet.group();
  fleet.model.on('tone', 'figure it out', { verdict: { score: 6.9, reason: 'too curt' } });
  fleet.model.next('reply', name, draft, 'A better one.');
  expect((await group.ask(person(), `@wavewarz ${name}`)).text).toBe('A better one.');

  const again = fleet.model.about(name, 'reply').at(-1);
  expect(again.last).toContain(reason);
  expect(again.body.tools).toBeUndefined();
  expect(fleet.model.about(`sk-ant-${'k'.repeat(30)}`)).toEqual([]);
});

test('a tone check that refuses lets nothing through', async () => {
  const group = await fleet.group();
  fleet.model.on('tone', 'unjudgeable', { stopReason: 'refusal' });
  group.say(person(), '@wavewarz unjudgeable');
  expect((await fleet.turn('unjudgeable')).outcome).toBe('silenced');
  expect(group.texts).toEqual([expect.stringContaining('did not pass my checks')]);
});

test('five silenced replies, two from each member at most, make the bot read-only until the owner resumes it', async () => {
  const inbox = fleet.dm('zoe');
  const group = await fleet.group();
  fleet.model.on('reply', 'provoke', ({ body }) =>
    body.messages[0].content.includes('provoke') ? 'Pure synergy.' : undefined,
  );
  const provoke = async (...members) => {
    for (const member of members) group.say(member, '@zao-stock provoke');
    await fleet.settled();
  };
  const [ann, bob, cy] = [person(), person(), person()];

  await provoke(ann, ann, ann, bob, bob, bob);
  expect(group.texts).toEqual(Array(6).fill(expect.stringContaining('did not pass my checks')));
  expect(inbox.texts).toEqual([]);
  expect((await fleet.turn('provoke')).trace.find(({ verdict }) => verdict === 'silenced')).toMatchObject({
    stage: 'guardrail',
    drafts: ['Pure synergy.', 'Pure synergy.'],
  });

  await provoke(cy, person(), person());
  expect(inbox.texts).toEqual([expect.stringMatching(/zao-stock is read-only[^]*Pure synergy/)]);
  expect(fleet.model.about('provoke', 'pre-screen')).toHaveLength(7);
  expect(group.texts.slice(7)).toEqual([expect.stringContaining('read-only'), expect.stringContaining('read-only')]);
  expect((await group.ask(person(), '/help@zao-stock')).text).toContain('/help');
  expect((await group.ask(person(), '@wavewarz and you')).text).toBe('You said: and you');

  expect(await inbox.tap(ann, inbox.messages[0], 'Resume')).toBe('Only the owner can do that.');
  await inbox.tap(OWNER, inbox.messages[0], 'Resume');
  await provoke(person());
  expect((await group.ask(person(), '@zao-stock are you back')).text).toBe('You said: are you back');
});
