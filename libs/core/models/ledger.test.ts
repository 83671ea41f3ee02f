import { OWNER, person, startFleet, toolUse } from '#testkit';

const bot = (env) => ({ persona: 'You are brief.', env });
/** $0.04 on the voice tier. */
const FOUR_CENTS = { input_tokens: 5000, output_tokens: 3000 };

let fleet;
beforeAll(async () => {
  fleet = await startFleet({
    bots: {
      zoe: {},
      looper: bot({ DAILY_BUDGET_USD: '0.10' }),
      crowded: bot({ DAILY_BUDGET_USD: '0.50' }),
      shared: bot({ DAILY_BUDGET_USD: '0.50' }),
      unpriced: bot({ MODEL_VOICE: 'claude-novel-9' }),
      plain: bot({}),
      'zao-stock': { env: { DAILY_BUDGET_USD: '0.18' } },
      tiny: bot({ DAILY_BUDGET_USD: '0.05' }),
    },
  });
  fleet.dm('zoe');
});
afterAll(() => fleet.close());

const alerts = (pattern) => fleet.dm('zoe').texts.filter((text) => pattern.test(text));
const spentBy = async (name) =>
  (await fleet.api.get('/api/spend')).body.items
    .filter((line) => line.bot === name)
    .reduce((sum, { usd }) => sum + usd, 0);

test('an idle fleet calls no model, even when all its timed work falls due', async () => {
  await fleet.settled();
  const calls = fleet.model.requests.length;
  const timed = await fleet.db.work.findMany({ where: { key: { startsWith: 'every:' } } });
  await Promise.all(timed.map(({ message }) => fleet.runJobs(message.job)));
  expect(timed.length).toBeGreaterThan(0);
  expect(fleet.model.requests.slice(calls)).toEqual([]);
});

test('cached tokens are booked at their own prices', async () => {
  const usage = {
    input_tokens: 100,
    cache_creation_input_tokens: 1000,
    cache_read_input_tokens: 2000,
    output_tokens: 50,
  };
  fleet.model.next('reply', 'price this', {
    content: [
      { type: 'thinking', thinking: 'Hm.' },
      { type: 'text', text: 'Priced.' },
    ],
    usage,
  });
  expect((await (await fleet.group()).ask(person(), '@plain price this')).text).toBe('Priced.');
  expect((await fleet.turn('price this')).trace[1].costUsd).toBe(0.0034);
});

test('the daily cap holds when many ask at once, with one alert at 80% and one at the cap', async () => {
  fleet.model.on('reply', 'crowd', {
    content: [{ type: 'text', text: 'Here.' }],
    usage: { input_tokens: 0, output_tokens: 3000 },
    delayMs: 50,
  });
  const groups = await Promise.all(Array.from({ length: 30 }, () => fleet.group({ bots: ['crowded'] })));
  for (const group of groups) group.say(person(), '@crowded crowd');
  await fleet.settled();

  const texts = groups.flatMap((group) => group.texts);
  expect(texts.filter((text) => text === 'Here.')).toHaveLength(16);
  expect(
    texts.filter((text) => /budget for today is used up. It resets at 00:00 E.T on \w+day/.test(text)),
  ).toHaveLength(14);
  expect(await spentBy('crowded')).toBeLessThanOrEqual(0.5);
  expect([alerts(/^crowded.*80%/).length, alerts(/^crowded.*its cap/).length]).toEqual([1, 1]);
});

test("no member spends more than a fifth of a bot's day, and the others go on", async () => {
  fleet.model.on('reply', 'greedy', { content: [{ type: 'text', text: 'Here.' }], usage: FOUR_CENTS });
  const [member, group] = [person(), await fleet.group()];
  for (let n = 0; n < 3; n++) await group.ask(member, '@shared greedy');
  expect(group.texts).toEqual(['Here.', 'Here.', expect.stringContaining('Your share')]);
  expect((await group.ask(person(), '@shared greedy too')).text).toBe('Here.');
});

test('a share too small for the longest reply buys shorter ones, and is never passed', async () => {
  const usedUp = ({ body, json }) => ({
    content: [{ type: 'text', text: 'As long as I may' }],
    stopReason: 'max_tokens',
    usage: { input_tokens: Math.ceil(json.length / 2), output_tokens: body.max_tokens },
  });
  fleet.model.on('reply', 'frugal', usedUp);
  const [member, group] = [person(), await fleet.group()];
  for (let n = 0; n < 2; n++) await group.ask(member, '@zao-stock frugal');
  expect(group.texts).toEqual(['As long as I may…', expect.stringContaining('Your share')]);
  expect(fleet.model.about('frugal', 'reply')[0].body.max_tokens).toBeGreaterThanOrEqual(768);
  expect(await spentBy('zao-stock')).toBeLessThanOrEqual(0.18 / 5);
});

test('the owner is told once when a budget is too small for any reply', async () => {
  const group = await fleet.group();
  for (let n = 0; n < 2; n++) await group.ask(person(), '@tiny anything');
  await fleet.settled();
  expect(alerts(/^tiny.*too small/)).toHaveLength(1);
});

test('an unpriced model is refused, naming the setting', async () => {
  expect((await (await fleet.group()).ask(person(), '@unpriced hello there')).text).toContain(
    'MODEL_PRICES=claude-novel-9',
  );
  expect(fleet.model.about('hello there', 'reply')).toEqual([]);
});

test('an endless tool loop gets two paid calls under a $0.10 cap and one alert, and the cap survives a restart', async () => {
  fleet.model.on('reply', 'endless', () => ({ ...toolUse('same_tool', {}), usage: FOUR_CENTS }));
  const group = await fleet.group();
  await group.ask(OWNER, '@looper endless');
  await fleet.settled();
  expect((await fleet.turn('endless')).trace[1]).toMatchObject({ verdict: 'refused', costUsd: 0.08 });
  await fleet.restart();
  group.say(OWNER, '@looper endless again');
  expect((await fleet.turn('endless again')).outcome).toBe('over_budget');
  await fleet.settled();
  expect(fleet.model.about('endless', 'reply')).toHaveLength(2);
  expect(alerts(/^looper/)).toHaveLength(1);
});

test("the month's cap overrides every bot's day", async () => {
  fleet.model.next('reply', 'fifty cents', {
    content: [{ type: 'text', text: 'Here.' }],
    usage: { output_tokens: 50_000 },
  });
  await (await fleet.group()).ask(OWNER, '@plain fifty cents');
  await fleet.stop();
  await fleet.up([], { MONTHLY_BUDGET_USD: '0.50' });
  expect((await (await fleet.group()).ask(OWNER, '@plain past the month')).text).toMatch(
    /This month's budget is used up. It resets .* 1\./,
  );
  expect(fleet.model.about('past the month')).toEqual([]);
  await fleet.restart();
});
