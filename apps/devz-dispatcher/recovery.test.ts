import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { bash, never, until, Workshop } from '#testkit';

const shop = new Workshop();
const { fleet, github, repo } = shop;

const PATH = `${join(fleet.home, 'bin')}:${process.env.PATH}`;

beforeAll(() => shop.start({ env: { DEVZ_CONCURRENCY: '5', PATH } }), 90_000);
afterAll(() => shop.close());

test('a crash at any step gives one pull request or one honest failure, and no second bill', async () => {
  const group = await fleet.group();
  const acks = new Map();
  /** Starts a task, and leaves it waiting for GitHub's answer to this request. */
  const stall = async (task, request) => {
    let isStalled = false;
    github.next(request, () => ((isStalled = true), never()));
    shop.script(task, bash(`echo done > '${task}.txt'`));
    acks.set(task, await shop.spawn(group, task));
    await until(() => isStalled, `${task} to stall`);
  };
  shop.script('crash in the agent', bash('touch half.txt'), never);
  const interrupted = await shop.spawn(group, 'crash in the agent');
  await stall('crash before the push', /POST .*git-receive-pack/);
  await stall('crash before the opening', /POST .*\/pulls$/);
  await stall('crash after the opening', /POST .*\/pulls$/);
  const branch = repo.branches.find((name) => name.includes('after-the-opening'));
  repo.openPull({ branch, title: 'crash after the opening', draft: true });
  await until(() => shop.agentCalls('crash in the agent').length === 2);
  await stall('crash in the checkout', /POST .*git-upload-pack/);

  await fleet.restart('SIGKILL');

  for (const [task, ack] of acks) {
    expect(await shop.outcome(ack)).toBe(`Done: PR #${shop.pullFor(task).number}.`);
    expect(repo.log(shop.pullFor(task).branch)).toEqual([task, 'Start']);
    expect(shop.agentCalls(task)).toHaveLength(2);
    expect(await shop.booked(task)).toBe((await shop.runFor(task)).cost);
  }
  expect(await shop.outcome(interrupted)).toMatch(/^Failed\. The run was interrupted/);
  expect(shop.agentCalls('crash in the agent')).toHaveLength(2);
  // The call that was in flight is booked at its worst case, and the rest of the $5 is freed.
  expect(await shop.booked('crash in the agent')).toBeGreaterThan(300_000);
  expect(await shop.booked('crash in the agent')).toBeLessThan(1_000_000);
  await fleet.settled();
  expect(group.texts.filter((text) => text.startsWith('[SHIPPED]'))).toHaveLength(acks.size);
  expect(repo.pulls).toHaveLength(acks.size);
  expect(readdirSync(join(fleet.home, 'checkouts'))).toEqual([]);
}, 180_000);

test("GitHub's outages and rate limits, and the model's, only delay a run", async () => {
  const task = 'ride out the weather';
  github.next(/POST .*git-upload-pack/, { status: 502 });
  github.rateLimitNext(/GET .*\/pulls$/);
  github.next(/POST .*\/pulls$/, 'lose_answer');
  const answers = [{ error: { status: 529, type: 'overloaded_error' } }, bash('touch umbrella.txt')];

  expect(await shop.work(await fleet.group(), task, () => answers.shift())).toBe(
    `Done: PR #${shop.pullFor(task).number}.`,
  );
  expect(shop.agentCalls(task)).toHaveLength(3);
});

test('a run that times out is stopped, and says so', async () => {
  await fleet.stop('SIGKILL');
  await fleet.up([], { DEVZ_TIMEOUT_SECONDS: '1' });

  expect(await shop.work(await fleet.group(), 'think for ever', never)).toMatch(/It timed out after 1 s/);
  expect(await shop.booked('think for ever')).toBeLessThan(1_000_000);
});

test('without a sandbox nothing runs, and nothing is spent', async () => {
  const bwrap = fleet.write('bin/bwrap', '#!/bin/sh\necho "No permissions to create a new namespace" >&2; exit 1');
  chmodSync(bwrap, 0o755);

  expect(await shop.work(await fleet.group(), 'add a logo')).toMatch(/sandbox is unavailable.*No permissions/);
  expect(shop.agentCalls('add a logo')).toEqual([]);
  expect(await shop.booked('add a logo')).toBe(0);
});
