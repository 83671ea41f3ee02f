import { CODING_SERVICES, OWNER, Workshop } from '#testkit';

const shop = new Workshop();
beforeAll(() => shop.start({}, CODING_SERVICES), 90_000);
afterAll(() => shop.close());

test("a team's task is background in that group alone, even after the group is opened", async () => {
  const [team, open] = [await shop.fleet.group({ team: true }), await shop.fleet.group()];
  const briefing = (task) => shop.agentCalls(task)[0].json;
  await shop.work(team, 'hide the sponsor price');
  await team.ask(OWNER, '/allow');
  await shop.work(open, 'fix the footer');
  await shop.work(team, 'tidy the header');

  expect(briefing('fix the footer')).not.toContain('sponsor price');
  expect(briefing('tidy the header')).toContain('sponsor price');
  expect(briefing('tidy the header')).toContain('fix the footer');
}, 120_000);
