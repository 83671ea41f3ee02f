import { CODING_SERVICES, OWNER, person, until, Workshop } from '#testkit';
import { HOUR_MS, MINUTE_MS } from '#time';

const shop = new Workshop();
const { fleet, github, repo } = shop;

// So long that no wait ends by itself: each test moves time on.
beforeAll(
  () => shop.start({ env: { DEVZ_RUNNER: 'spawn-agent', DEVZ_CHECKS_START_SECONDS: '600' } }, CODING_SERVICES),
  90_000,
);
afterAll(() => shop.close());

let group, card, pull;
let count = 0;
beforeEach(async () => {
  repo.onReady = { checks: [], afterMs: 0 };
  repo.required = { byProtection: [], byRuleset: [] };
  group = await fleet.group();
  ({ card, pull } = await shop.ship(group, `change number ${++count}`, { [`file-${count}.txt`]: 'one\n' }));
});

const failing = (name) => ({ name, result: 'failure' });
const setChecks = (...checks) => repo.checks.set(pull.headSha, checks);
async function approve(message = card, label = 'APPROVE MERGE') {
  const told = group.messages.length;
  await group.tap(OWNER, message, label);
  return until(() => group.messages[told], 'an answer to the tap');
}
async function later(ms = 10 * MINUTE_MS) {
  await fleet.settled();
  await fleet.advance(ms);
  await fleet.settled();
}

test('a check that starts late is waited for, across a crash, while reviews go on', async () => {
  repo.onReady = { checks: [{ name: 'e2e', result: 'pending' }], afterMs: 300 };
  expect((await approve()).text).toContain('I will merge it if its checks pass');
  await until(() => repo.checks.get(pull.headSha)?.length);
  await fleet.stop('SIGKILL');
  await fleet.up(CODING_SERVICES);
  await later();
  expect((await group.ask(person(), `/review ${pull.number}`)).text).toContain('still running: e2e.');
  expect(pull).toMatchObject({ state: 'open', draft: false });

  setChecks({ name: 'e2e', result: 'success' });
  await later();
  await group.waitFor('[MERGED]');
  expect(group.texts.filter((text) => text.includes('is approved'))).toHaveLength(1);
}, 120_000);

test('with no checks it merges after the wait, which neither a lost answer nor another tap cuts short', async () => {
  github.next(/POST \/graphql/, 'lose_answer');
  await approve();
  await approve();
  expect(pull).toMatchObject({ state: 'open', draft: false });
  await later();
  expect(group.texts.filter((text) => text.startsWith('[MERGED]'))).toHaveLength(1);
});

test('a commit that is pushed during the wait is not merged', async () => {
  await group.ask(OWNER, `/approve ${pull.number}`);
  repo.commit({ 'late.txt': 'unseen' }, { branch: pull.branch });
  await group.ask(OWNER, `/review ${pull.number}`);
  await later();
  await group.waitFor('The branch has moved');
  expect(pull.state).toBe('open');
});

test('one that is made a draft again during the wait is not merged', async () => {
  await approve();
  pull.draft = true;
  await later();
  await group.waitFor('made it a draft again');
  expect(pull).toMatchObject({ state: 'open', draft: true });
});

test('a required check that never starts ends the approval after an hour', async () => {
  repo.required.byRuleset = ['build'];
  await approve();
  await later();
  await later(HOUR_MS);
  expect((await group.waitFor('has run out')).text).toContain('Required checks not started: build.');
  expect(pull.state).toBe('open');
});

test("the owner's second tap merges past the failing checks that it named, and no others", async () => {
  setChecks(failing('preview'));
  repo.onReady.checks = [failing('e2e')];
  const question = await approve();
  expect(await group.tap(person(), question, 'MERGE ANYWAY')).toMatch(/owner/);
  expect(pull.draft).toBe(true);

  await approve(question, 'MERGE ANYWAY');
  await later();
  const second = await group.waitFor('Checks failing: preview, e2e.');
  expect(pull.state).toBe('open');
  github.next(/rules\/branches/, { status: 403, message: 'Upgrade to GitHub Pro or make this repository public.' });
  expect((await approve(second, 'MERGE ANYWAY')).text).toMatch(/^\[MERGED\][^]*past failing checks: preview, e2e\./);
  await until(() => question.buttons.length === 0);
});

test('a failing check that is required, or may be, stops even the second tap', async () => {
  setChecks(failing('build'));
  const question = await approve();
  for (const by of ['byProtection', 'byRuleset']) {
    repo.required = { byProtection: [], byRuleset: [], [by]: ['build'] };
    const answer = await approve(question, 'MERGE ANYWAY');
    expect(answer).toMatchObject({ text: expect.stringContaining('requires: build.'), buttons: [] });
  }
  github.next(/rules\/branches/, { status: 403, message: 'Resource not accessible by integration' });
  expect((await approve(question, 'MERGE ANYWAY')).text).toContain('cannot tell whether they are required');
  expect(pull).toMatchObject({ state: 'open', draft: true });
});

test('a clawback that cannot delete the branch says what it did', async () => {
  github.next(/DELETE .*git\/refs/, { status: 422, message: 'Cannot delete this protected branch' });
  const { text } = await group.ask(OWNER, `/clawback ${pull.number}`);
  expect(text).toMatch(/^\[CLOSED\].*could not be deleted.*protected/);
});

test("the owner hears of an operator's failed task, and once of a watch that GitHub refuses", async () => {
  const operator = person('Bo');
  const where = { key: { startsWith: 'alert:coding/' } };
  const skip = await fleet.db.post.count({ where });
  await group.ask(OWNER, '/grant operator', { replyTo: group.say(operator, 'hello') });
  shop.spawnServer.onNext(() => ({ status: 400, error: 'bad doc' }));
  await shop.outcome(await shop.spawn(group, 'a refused one', operator));
  for (let poll = 0; poll < 2; poll++) {
    github.next(/GET .*\/pulls$/, { status: 401 });
    await fleet.runJobs('coding.watch');
  }
  await fleet.settled();

  const alerts = await fleet.db.post.findMany({ where, orderBy: { id: 'asc' }, skip });
  expect(alerts.map(({ content }) => content.text)).toEqual([
    expect.stringMatching(/^Coding task \d+ failed.*bad doc/),
    expect.stringMatching(/^I cannot watch.*GITHUB_TOKEN/),
  ]);
});

test('an order that an outage delays says so', async () => {
  github.rateLimitNext(new RegExp(`GET .*/pulls/${pull.number}$`), 60);
  expect((await approve()).text).toMatch(/is waiting to be merged.*rate limit/);

  // Until then, the fleet leaves GitHub alone.
  await fleet.advance(2 * MINUTE_MS);
  await fleet.settled();
});
