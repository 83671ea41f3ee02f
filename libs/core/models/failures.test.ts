import { OWNER, person, startFleet } from '#testkit';

const bot = (env) => ({ persona: 'You are brief.', env });
const THINKING = [{ type: 'thinking', thinking: 'Hm.', signature: 'x' }];
/** The model writes all that it may, and the answer never arrives. */
const lost =
  (fault) =>
  ({ body }) => ({ ...fault, usage: { output_tokens: body.max_tokens } });

let fleet, owner;
beforeAll(async () => {
  fleet = await startFleet({ bots: { zoe: {}, plain: bot({}), thrifty: bot({ DAILY_BUDGET_USD: '0.15' }) } });
  owner = fleet.dm('zoe');
});
afterAll(() => fleet.close());

const ask = async (words, from = person()) => (await (await fleet.group()).ask(from, words)).text;
const replyCalls = async (words) =>
  fleet.db.modelCall.findMany({
    where: { turnId: (await fleet.turn(words)).id, purpose: 'reply' },
    orderBy: { id: 'asc' },
  });

test('a call whose answer is lost is booked at its worst case, and tried again', async () => {
  fleet.model.next('reply', 'lose this', { drop: true });
  expect(await ask('@plain lose this')).toBe('You said: lose this');
  const [first, second] = await replyCalls('lose this');
  expect([first.status, first.cost, second.status]).toEqual(['estimated', first.hold, 'settled']);
});

test.concurrent.each([
  ['a dropped connection', { drop: true }],
  ['a gateway timeout', { error: { status: 504 } }],
  ['a bad gateway', { error: { status: 502 } }],
])('after %s three times, the member and the owner are told', async (words, fault) => {
  fleet.model.on('reply', words, lost(fault));
  expect(await ask(`@plain ${words}`)).toContain('was lost 3 times in a row');
  expect((await replyCalls(words)).map(({ status }) => status)).toEqual(['estimated', 'estimated', 'estimated']);
  await owner.waitFor('was lost 3 times');
});

test('lost answers never take the bill past a cap', async () => {
  fleet.model.on('reply', 'vanish', lost({ drop: true }));
  const before = fleet.model.bill;
  const answers = await Promise.all([1, 2, 3, 4].map(() => ask('@thrifty vanish', OWNER)));
  expect(answers).toEqual(Array(4).fill(expect.stringMatching(/used up|was lost/)));
  expect(fleet.model.bill - before).toBeGreaterThan(0.1);
  expect(fleet.model.bill - before).toBeLessThanOrEqual(0.15);
});

test('a service that reports its own failure costs nothing, and is waited for', async () => {
  const busy = [500, 503, 529, 429].map((status) => ({ error: { status, headers: { 'retry-after': '0.01' } } }));
  fleet.model.next('reply', 'busy day', ...busy);
  expect(await ask('@plain busy day')).toBe('You said: busy day');
  expect((await replyCalls('busy day')).map(({ cost }) => cost > 0)).toEqual([false, false, false, false, true]);
});

test.each([
  ['a refusal', { stopReason: 'refusal' }, "can't help"],
  ['long thinking', { content: THINKING, stopReason: 'max_tokens' }, 'ran out of room'],
  ['a full context', { stopReason: 'model_context_window_exceeded' }, 'more than I can read'],
  ['an empty answer', { content: THINKING }, 'no answer'],
  ['a request too large', { error: { status: 413 } }, 'too large'],
])('after %s, the member is told why there is no answer', async (words, answer, reason) => {
  fleet.model.on('reply', words, answer);
  expect(await ask(`@plain ${words}`)).toContain(reason);
  expect(fleet.model.about(words, 'reply')).toHaveLength(1);
});

test('a pre-screen that only ever thinks leaves the member with a reason', async () => {
  fleet.model.on('pre-screen', 'ponder', { content: THINKING, stopReason: 'max_tokens' });
  expect(await ask('@plain ponder')).not.toContain('You said');
  expect(fleet.model.about('ponder', 'reply')).toEqual([]);
});

test.each([
  [{ status: 402, type: 'billing_error' }, 'out of credit'],
  [{ status: 429, type: 'rate_limit_error', code: 'enforced_spend_limit_reached' }, 'spending limit'],
  [{ status: 403, type: 'permission_error' }, 'ANTHROPIC_API_KEY'],
  [{ status: 404, type: 'not_found_error' }, 'does not know the model'],
  [{ status: 400, type: 'invalid_request_error' }, 'refused the request (400)'],
  [{ status: 451 }, 'refused the request (451)'],
])('%j is not retried: each member is told, and the owner once', async (error, problem) => {
  const words = `status ${error.status}`;
  fleet.model.on('reply', words, { error });
  for (let n = 0; n < 2; n++) expect(await ask(`@plain ${words}`)).toContain(problem);
  await fleet.settled();
  expect(fleet.model.about(words, 'reply')).toHaveLength(2);
  expect(owner.texts.filter((text) => text.includes(problem))).toHaveLength(1);
});

test('a key that spans workspaces works once ANTHROPIC_WORKSPACE_ID is set', async () => {
  fleet.model.workspaceId = 'wrkspc_01Test';
  expect(await ask('@plain which workspace')).toContain('The owner has been told');
  await fleet.stop();
  await fleet.up([], { ANTHROPIC_WORKSPACE_ID: 'wrkspc_01Test' });
  expect(await ask('@plain this workspace')).toBe('You said: this workspace');
});
