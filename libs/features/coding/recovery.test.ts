import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bash, CODING_SERVICES, never, OWNER, until, Workshop } from '#testkit';

const shop = new Workshop();
const { fleet, github, repo } = shop;

const PATH = `${join(fleet.home, 'bin')}:${process.env.PATH}`;

beforeAll(() => shop.start({ env: { DEVZ_CONCURRENCY: '5', PATH } }, CODING_SERVICES), 90_000);
afterAll(() => shop.close());

const PUBLISHING = ['add a boat', 'add a coat', 'add a goat'];
const [WORKING, CHECKING_OUT] = ['crash in the agent', 'crash in the checkout'];
const acks = {};
let group;

/** Resolves once a run is waiting for GitHub's answer to this request, which never comes. */
const stall = (request) => new Promise<void>((stalled) => github.next(request, () => (stalled(), never())));

// One crash catches five runs, each at a step of its own. GitHub and the model fail on both sides of it.
beforeAll(async () => {
  group = await fleet.group();
  github.next(/POST .*git-upload-pack/, { status: 502 });
  const stalls = [/POST .*git-receive-pack/, /POST .*\/pulls$/, /POST .*\/pulls$/].map(stall);
  for (const task of PUBLISHING) shop.script(task, bash(`echo done > '${task}.txt'`));
  const answers = [{ error: { status: 529, type: 'overloaded_error' } }, bash('touch half.txt')];
  shop.script(WORKING, () => answers.shift(), never);
  shop.script(CHECKING_OUT, never);
  for (const task of [...PUBLISHING, WORKING]) acks[task] = await shop.spawn(group, task);
  await Promise.all([...stalls, until(() => shop.agentCalls(WORKING).length === 3)]);

  // One is not pushed, one is pushed but not opened, and this one is opened without the fleet having heard.
  const title = PUBLISHING.find((task) => shop.branchesFor(task).length > 0);
  repo.openPull({ branch: shop.branchesFor(title)[0], title, draft: true });
  const checkout = stall(/POST .*git-upload-pack/);
  acks[CHECKING_OUT] = await shop.spawn(group, CHECKING_OUT);
  await checkout;

  await fleet.stop('SIGKILL');
  github.rateLimitNext(/GET .*\/pulls$/);
  github.next(/POST .*\/pulls$/, 'lose_answer');
  // A task keeps its repository, so only new ones miss it.
  await fleet.up(CODING_SERVICES, { DEVZ_TIMEOUT_SECONDS: '1', DEVZ_REPO: undefined });
  await Promise.all(Object.values(acks).map((ack) => shop.outcome(ack)));
}, 180_000);

test.each(PUBLISHING)('a run that was being published gives one pull request, and no second bill: %s', async (task) => {
  expect(await shop.outcome(acks[task])).toBe(`Done: PR #${shop.pullFor(task).number}.`);
  expect(repo.log(shop.pullFor(task).branch)).toEqual([task, 'Start']);
  expect(shop.agentCalls(task)).toHaveLength(2);
  expect(await shop.booked(task)).toBe((await shop.runFor(task)).cost);
});

test('a run whose agent was working gives one honest failure, and still counts against the quotas', async () => {
  expect(await shop.outcome(acks[WORKING])).toMatch(/^Failed\. The run was interrupted/);
  expect(shop.agentCalls(WORKING)).toHaveLength(3);
  // The call that was in flight is booked at its worst case, and the rest of the $5 is freed.
  expect(await shop.booked(WORKING)).toBeGreaterThan(300_000);
  expect(await shop.booked(WORKING)).toBeLessThan(1_000_000);
  expect(await fleet.db.limitHit.count({ where: { requestId: (await shop.runFor(WORKING)).id } })).toBe(3);
});

test('a run whose agent had not begun starts again, and is stopped when it times out', async () => {
  expect(await shop.outcome(acks[CHECKING_OUT])).toMatch(/It timed out after 1 s/);
  expect(await shop.booked(CHECKING_OUT)).toBeLessThan(1_000_000);
});

test('nothing is announced twice, or left behind', async () => {
  await fleet.settled();
  expect(group.texts.filter((text) => text.startsWith('[SHIPPED]'))).toHaveLength(PUBLISHING.length);
  expect(repo.pulls).toHaveLength(PUBLISHING.length);
  expect(readdirSync(join(fleet.home, 'checkouts'))).toEqual([]);
});

test('without a repository, a new task names the setting', async () => {
  expect((await shop.spawn(group, 'add a page')).text).toContain('set DEVZ_REPO');
});

test('without a sandbox nothing runs, and nothing is spent', async () => {
  const bwrap = fleet.write('bin/bwrap', '#!/bin/sh\necho "No permissions to create a new namespace" >&2; exit 1');
  chmodSync(bwrap, 0o755);
  const ack = await group.ask(OWNER, 'retry it', { replyTo: acks[WORKING] });

  expect(await shop.outcome(ack)).toMatch(/sandbox is unavailable.*No permissions.*\n.*used no quota/);
  expect(shop.agentCalls('retry it')).toEqual([]);
  expect(await shop.booked('retry it')).toBe(0);
  rmSync(bwrap);
});
