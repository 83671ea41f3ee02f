import { OWNER, person, startFleet, toolUse, until } from '#testkit';

let fleet;
beforeAll(async () => {
  fleet = await startFleet();
  await fleet.dm('zao-stock').ask(OWNER, '/budget add Harbor Bank; 5000; pledge');
});
afterAll(() => fleet.close());

test.each([
  ['reply', ['/allow']],
  ['tone', ['/allow']],
  ['tone', ['/disallow', '/allow']],
])("a team's reply that is at the %s stage is not sent after %j", async (stage, commands) => {
  const team = await fleet.group({ team: true });
  const question = `who pledged at ${team.id}?`;
  const answer = `Harbor Bank pledged, chat ${String(team.id).replace(/\d/g, (digit) => 'abcdefghij'[digit])}.`;
  let release;
  const hold = (result) => () => new Promise((resolve) => (release = () => resolve(result)));
  fleet.model.on('reply', question, stage === 'reply' ? hold(answer) : answer);
  fleet.model.next('reply', question, toolUse('budget_find', {}));
  if (stage === 'tone') fleet.model.on('tone', answer, hold(undefined));
  team.say(person(), `@zao-stock ${question}`);
  await until(() => release, 'the call');

  for (const command of commands) await team.ask(OWNER, command);
  release();
  await fleet.settled();
  expect(team.texts.join()).not.toContain('Harbor');
  const wasTold = team.texts.some((text) => text.includes('ask again'));
  expect(wasTold || commands.length > 1).toBe(true);
});

test('what a bot told the team is out of its prompt once the group is open', async () => {
  const team = await fleet.group({ team: true });
  fleet.model.next('reply', 'who gave most', toolUse('budget_find', {}), 'Harbor Bank did.');
  await team.ask(person(), '@zao-stock who gave most?');
  await fleet.settled();
  await team.ask(OWNER, '/allow');
  const asked = fleet.model.requests.length;
  await team.ask(person(), '@zao-stock say that again');

  expect(fleet.model.requests.slice(asked).filter(({ json }) => json.includes('Harbor'))).toEqual([]);
});
