import { OWNER, searched, startFleet, text } from '#testkit';

const WINDOW = 1_000_000;
let fleet;

beforeAll(async () => {
  const quotas = { RESEARCH_DAILY_PER_USER: '50', RESEARCH_DAILY_PER_GROUP: '50', RESEARCH_DAILY_PER_FLEET: '50' };
  fleet = await startFleet({ bots: { research: {} }, env: quotas });
  fleet.model.on('reply', 'Write a digest', 'In short, yes.');
});
afterAll(() => fleet.close());

/** Uses every search, and rereads all results after each, with no help from the cache. */
function searchesFinding(tokens) {
  return ({ body }) => {
    if (body.tool_choice) return { content: [text('# Title\n\nWords.')], usage: { output_tokens: body.max_tokens } };
    const uses = Array.from({ length: body.tools[0].max_uses }, (_, index) => index + 1);
    const content = searched({ 'https://source.example/a': 'A source' }, 'My notes.');
    content[2].content[0].encrypted_content = `tokens:${Math.min(tokens * uses.length, WINDOW)}`;
    const input_tokens = uses.reduce((sum, use) => sum + Math.min(use * tokens, WINDOW), 1000);
    return { content, usage: { input_tokens, server_tool_use: { web_search_requests: uses.length } } };
  };
}

async function research(words) {
  const [group, billed, asked] = [await fleet.group(), fleet.model.bill, fleet.model.requests.length];
  group.say(OWNER, `/research --new ${words}`);
  const ending = await group.waitFor(/is ready|failed/);
  const calls = fleet.model.requests.slice(asked).filter(({ body }) => body.tools);
  const searches = calls.reduce((sum, { body }) => sum + (body.tool_choice ? 0 : body.tools[0].max_uses), 0);
  return { ending, calls, searches, bill: fleet.model.bill - billed };
}

test.each([
  ['usual', 8],
  ['--long', 16],
])('with results of ordinary size, a %s run makes %i searches, and the writer reads every page', async (kind, most) => {
  fleet.model.on('reply', 'ordinary', (request) => request.body.tools && searchesFinding(10_000)(request));
  const { ending, calls, searches } = await research(`${kind} ordinary`);
  expect([ending.text, searches]).toEqual([expect.stringContaining('is ready'), most]);
  expect(calls.at(-1).json.match(/"web_search_tool_result"/g)).toHaveLength(most / 4);
  expect(calls[1].last).toContain('My notes.');
  for (const { body } of calls) expect(body).toMatchObject({ stream: true, system: [{ cache_control: {} }] });
});

test.each([40_000, 150_000, WINDOW])('results of %i tokens give a report within the budget', async (tokens) => {
  fleet.model.on('reply', `size ${tokens}.`, (request) => request.body.tools && searchesFinding(tokens)(request));
  const { ending, bill, calls } = await research(`size ${tokens}.`);
  expect(String(ending.file.bytes)).toContain('https://source.example/a');
  expect(calls.at(-1).json).toMatch(/web_search_tool_result|My notes/);
  expect(bill).toBeLessThanOrEqual(5);
  const overHold = await fleet.db.modelCall.count({ where: { cost: { gt: fleet.db.modelCall.fields.hold } } });
  expect(overHold).toBe(0);
});

test.each(['end', 'cut', 'error'])(
  'a stream that breaks (%s) is booked in full, and the run goes on',
  async (fault) => {
    const words = `broken by ${fault}`;
    fleet.model.on('reply', words, (request) => request.body.tools && searchesFinding(10_000)(request));
    fleet.model.next('reply', words, { content: [text('Half')], breakStream: fault });
    const lost = () => fleet.db.modelCall.count({ where: { status: 'estimated', cost: { gt: 3_000_000 } } });
    const before = await lost();
    expect((await research(words)).ending.text).toContain('is ready');
    expect(await lost()).toBe(before + 1);
  },
);

describe('under a lower limit', () => {
  const forgetSpend = () => fleet.db.budget.updateMany({ data: { spent: 0 } });
  beforeEach(forgetSpend);
  afterAll(() => forgetSpend().then(() => fleet.restart()));

  test("runs at once, with the largest results, stay under the month's cap", async () => {
    await (await fleet.group()).ask(OWNER, '@research open the month');
    await fleet.stop();
    // Spent on chat, so that the month runs out before the share for research does.
    await fleet.db.budget.updateMany({ where: { scope: { startsWith: 'month/' } }, data: { spent: 50_000_000 } });
    await fleet.up([], { MONTHLY_BUDGET_USD: '56' });
    fleet.model.on('reply', 'crowded', (request) => request.body.tools && searchesFinding(WINDOW)(request));
    const before = fleet.model.bill;
    await Promise.all(['one', 'two', 'three'].map((name) => research(`crowded ${name}`)));
    expect(fleet.model.bill - before).toBeGreaterThan(3);
    expect(fleet.model.bill - before).toBeLessThanOrEqual(6);
  });

  test.each([
    [{ RESEARCH_BUDGET_USD: '3' }, 'is ready'],
    [{ MONTHLY_BUDGET_USD: '3' }, 'is ready'],
    [{ MONTHLY_BUDGET_USD: '10' }, 'is ready'],
    [{ RESEARCH_BUDGET_USD: '1' }, 'has $1.00 left. The owner can raise RESEARCH_BUDGET_USD.'],
    [{ MONTHLY_BUDGET_USD: '1.5' }, 'has $1.00 left. The owner can raise MONTHLY_BUDGET_USD'],
  ])('under %j, a run ends with "%s"', async (env, words) => {
    await fleet.stop();
    await fleet.up([], env);
    fleet.model.on('reply', 'modest', (request) => request.body.tools && searchesFinding(10_000)(request));

    expect((await research('modest')).ending.text).toContain(words);
  });
});
