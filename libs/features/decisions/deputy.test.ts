import { OWNER, person, startFleet } from '#testkit';

const DEE = person('Dee');
const BOTS = ['zao-stock', 'research'];

let fleet;
const shownTo = (user) => BOTS.flatMap((bot) => fleet.dm(bot, user).texts).join('\n');

beforeAll(async () => {
  fleet = await startFleet({ bots: Object.fromEntries(BOTS.map((bot) => [bot, {}])) });
  for (const bot of BOTS) for (const user of [OWNER, DEE]) await fleet.dm(bot, user).ask(user, '/help');
  await fleet.dm('zao-stock').ask(OWNER, `/away 2d ${DEE.id}`);
});
afterAll(() => fleet.close());

test("a request from a team's group goes to the owner, and one from an open group to the deputy", async () => {
  await (await fleet.group({ team: true })).ask(person(), '/research the merger');
  await (await fleet.group()).ask(person(), '/research ferry times');
  await fleet.dm('zao-stock', DEE).ask(DEE, '/approvals');
  await fleet.settled();

  expect(shownTo(DEE)).toContain('ferry times');
  expect(shownTo(DEE)).not.toContain('merger');
  expect(shownTo(OWNER)).toContain('merger');
});

test("the breaker's alert shows a deputy only the drafts for open groups", async () => {
  const [team, open] = [await fleet.group({ team: true }), await fleet.group()];
  fleet.model.on('reply', 'in the team', 'Curtly: the pledge is secret.');
  fleet.model.on('reply', 'in the open', 'Curtly: doors are open.');
  fleet.model.on('tone', 'Curtly', { verdict: { score: 0 } });
  for (let count = 0; count < 4; count++) await team.ask(person(), '@zao-stock in the team');
  await open.ask(person(), '@zao-stock in the open');
  await fleet.settled();

  expect(shownTo(DEE)).toContain('doors are open');
  expect(shownTo(DEE)).not.toContain('pledge');
  await fleet.api.post('/api/bots/zao-stock/resume').expect(200);
});
