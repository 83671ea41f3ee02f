import { OWNER, person, searched, startFleet, text } from '#testkit';
import { DAY_MS } from '#time';

// These two zones are 25 hours apart, so they never share a date.
const [WEST, EAST] = ['Pacific/Pago_Pago', 'Pacific/Kiritimati'];
const dear = (usd) => ({ content: [text('Here.')], usage: { input_tokens: 0, output_tokens: usd * 100_000 } });

let fleet;
afterEach(() => fleet.close());

test.each([
  [WEST, EAST],
  [EAST, WEST],
])('a move from %s to %s gives no second budget, share or quota', async (from, to) => {
  const bot = { persona: 'You are brief.', env: { DAILY_BUDGET_USD: '0.15' } };
  fleet = await startFleet({
    bots: { spent: bot, shared: bot, research: {} },
    env: { FLEET_TIMEZONE: from, RESEARCH_DAILY_PER_FLEET: '1' },
  });
  fleet.model.on('reply', 'the whole day', dear(0.145));
  fleet.model.on('reply', 'my whole share', dear(0.025));
  fleet.model.on('reply', 'web_search', { content: searched({}, '# Owls\n\nThey hoot.') });
  const [member, group] = [person(), await fleet.group()];
  await group.ask(OWNER, '@spent the whole day');
  await group.ask(member, '@shared my whole share');
  await group.ask(OWNER, '/research owls');
  await fleet.settled();
  const scopes = () =>
    fleet.db.budget.findMany({ where: { scope: { startsWith: 'month/' } }, select: { scope: true } });
  const months = await scopes();

  await fleet.stop();
  await fleet.up([], { FLEET_TIMEZONE: to });
  expect((await group.ask(OWNER, '@spent more')).text).toContain('budget for today is used up');
  expect((await group.ask(member, '@shared more')).text).toContain('Your share');
  expect((await group.ask(OWNER, '/research --new larks')).text).toContain('daily quota');
  expect(await scopes()).toEqual(months);

  // Spend that was booked before days were stored counts too.
  await fleet.stop();
  await fleet.db.budgetDay.deleteMany();
  await fleet.up([], { FLEET_TIMEZONE: to });
  expect((await (await fleet.group()).ask(OWNER, '@spent more')).text).toContain('budget for today is used up');

  await fleet.stop();
  // The zones are 25 hours apart, so the spent date can still lie two days ahead.
  await fleet.advance(3 * DAY_MS);
  await fleet.up([], { FLEET_TIMEZONE: to });
  expect((await (await fleet.group()).ask(OWNER, '@spent a new day')).text).toBe('You said: a new day');
});
