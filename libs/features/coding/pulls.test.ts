import { CODING_SERVICES, OWNER, person, Workshop } from '#testkit';
import { MINUTE_MS } from '#time';

// The spawn runner is the quick way to a pull request, so its own tests are here too.
const shop = new Workshop();
const { fleet, github, repo, spawnServer } = shop;

beforeAll(() => shop.start({ env: { DEVZ_RUNNER: 'spawn-agent' } }, CODING_SERVICES), 90_000);
afterAll(() => shop.close());

let count = 100;
async function shipped(files = { [`file-${++count}.txt`]: 'one\n' }) {
  const group = await fleet.group();
  const task = `change number ${++count}`;
  return { group, task, ...(await shop.ship(group, task, files)) };
}
const summariesOf = (words) => fleet.model.about('Summarise this diff', 'reply').filter((r) => r.json.includes(words));

describe('the spawn runner', () => {
  test('books the whole budget, and takes only the pull request with its token', async () => {
    const [group, task] = [await fleet.group(), 'übersetze die Startseite'];
    const number = repo.pulls.length + 1;
    spawnServer.onNext(({ branch }) => {
      for (const name of [branch, 'ws/act-devz-000000000000-md-0104-0930']) {
        repo.commit({ [`${name}.txt`]: 'x' }, { branch: name });
        repo.openPull({ branch: name, title: 'Any title' });
      }
    });
    const ack = await shop.spawn(group, task);

    expect(await shop.outcome(ack)).toBe(`Done: PR #${number}.`);
    expect(spawnServer.tasks.at(-1)).toMatchObject({ intent: 'custom', extra: task });
    expect(await shop.booked(task)).toBe(5_000_000);
    await group.waitFor(`[SHIPPED] PR #${number}`);
    expect((await group.ask(OWNER, 'add more', { replyTo: ack })).text).toContain('cannot continue a branch');
  });

  test('refuses a task that the server would cut', async () => {
    const answer = await shop.spawn(await fleet.group(), 'x'.repeat(601));
    expect(answer.text).toContain('it has 601 characters, and 600 fit');
    expect(spawnServer.tasks.filter(({ extra }) => extra.startsWith('xxx'))).toEqual([]);
  });

  test('hands a task over once, and fails if no pull request comes in time', async () => {
    const request = 'a forgotten one';
    spawnServer.onNext(async () => {
      await fleet.advance(21 * MINUTE_MS);
      github.rateLimitNext(/GET .*\/pulls$/);
    });
    await fleet.settled();

    expect(await shop.outcome(await shop.spawn(await fleet.group(), request))).toContain('opened no pull request');
    expect(spawnServer.tasks.filter(({ extra }) => extra === request)).toHaveLength(1);
    expect(await shop.booked(request)).toBe(5_000_000);
  });

  test('books nothing when the server refuses, or is away', async () => {
    const group = await fleet.group();
    spawnServer.onNext(() => ({ status: 400, error: 'bad doc' }));
    expect(await shop.outcome(await shop.spawn(group, 'a refused one'))).toMatch(/^Failed.*bad doc/);
    await spawnServer.stop();
    const outcome = await shop.outcome(await shop.spawn(group, 'an unheard one')).finally(() => spawnServer.start());

    expect(outcome).toContain('Nothing answers at SPAWN_SERVER_URL');
    expect([await shop.booked('a refused one'), await shop.booked('an unheard one')]).toEqual([0, 0]);
  });
});

describe('REVIEW', () => {
  let group, task, card, pull;
  beforeEach(async () => {
    ({ group, task, card, pull } = await shipped());
    fleet.model.on('reply', task, ({ json }) =>
      json.includes('third words') ? 'Trust me, it is bug-free.' : 'It adds a text file.',
    );
  });

  test('is paid for once per commit, and reads the checks each time', async () => {
    repo.checks.set(pull.headSha, [{ name: 'lint', result: 'pending' }]);
    await group.tap(person(), card, 'REVIEW');
    expect((await group.waitFor('Checks still running: lint.')).text).toMatch(
      /It adds a text file\.[^]*\+1 −0 in file/,
    );

    repo.checks.set(pull.headSha, [{ name: 'lint', result: 'success' }]);
    const again = await group.ask(person(), `/review ${pull.number}`);
    expect(again.text).toMatch(/It adds a text file\.[^]*Checks passed: lint\./);
    expect(summariesOf(task)).toHaveLength(1);

    const sha = repo.commit({ 'review.txt': 'second words\n' }, { branch: pull.branch });
    expect((await group.ask(person(), `@zao-devz review #${pull.number}`)).text).toContain(sha.slice(0, 7));
    expect(summariesOf('second words')).toHaveLength(1);
  });

  test('never posts a summary that failed its checks', async () => {
    repo.commit({ 'rejected.txt': 'third words\n' }, { branch: pull.branch });
    await group.tap(person(), card, 'REVIEW');
    const bare = await group.waitFor('could not be posted');
    expect((await group.ask(person(), `/review ${pull.number}`)).text).toBe(bare.text);
    await group.tap(OWNER, bare, 'APPROVE MERGE');
    await group.waitFor('[MERGED]');
    await fleet.settled();
    expect(group.texts.join()).not.toContain('Trust me');
  });

  test("does not show one chat's pull request to another", async () => {
    expect((await (await fleet.group()).ask(person(), `/review ${pull.number}`)).text).toContain('not a pull request');
  });
});

describe('a merge', () => {
  test("is the owner's alone, and squashes the draft once", async () => {
    const { group, task, card, pull } = await shipped({ 'merged.txt': 'in\n' });
    const [operator, button] = [person('Bo'), card.buttons[1]];
    await group.ask(OWNER, '/grant operator', { replyTo: group.say(operator, 'hello') });
    expect(await group.tap(operator, card, button)).toMatch(/owner/);
    expect((await group.ask(operator, `@zao-devz approve ${pull.number}`)).text).toMatch(/owner/);
    await fleet.runJobs('coding.watch');
    expect(pull).toMatchObject({ state: 'open', draft: true });

    await Promise.all([group.tap(OWNER, card, button), group.tap(OWNER, card, button)]);
    await group.waitFor('is already merged');
    await fleet.runJobs('coding.watch');
    await fleet.settled();
    expect(repo.log()[0]).toBe(`${task} (#${pull.number})`);
    expect(repo.read('merged.txt')).toBe('in\n');
    expect(group.texts.filter((text) => text.startsWith('[MERGED]'))).toHaveLength(1);
    expect(card.buttons).toEqual([]);
  });
});

describe('an approval', () => {
  let group, pull;

  test('explains failing checks, running checks and a conflict instead', async () => {
    ({ group, pull } = await shipped({ 'clash.txt': 'ours\n' }));
    const approveWith = async (...checks) => {
      repo.checks.set(pull.headSha, checks);
      return (await group.ask(OWNER, `/approve ${pull.number}`)).text;
    };
    expect(await approveWith({ name: 'deploy', result: 'failure', isStatus: true })).toContain('failing: deploy.');
    expect(await approveWith({ name: 'test', result: 'pending' })).toContain('still running: test.');
    repo.commit({ 'clash.txt': 'theirs\n' });
    pull.computedFor = undefined;
    expect(await approveWith()).toContain('merge conflict');
    expect(pull).toMatchObject({ state: 'open', draft: true });
  });

  test("takes only a commit that was shown, and announces it though GitHub's answer is lost", async () => {
    ({ group, pull } = await shipped());
    repo.markReady(pull.number);
    const approve = async () => (await group.ask(OWNER, `@zao-devz approve ${pull.number}`)).text;
    const review = async () => {
      await group.ask(OWNER, `/review ${pull.number}`);
      await fleet.settled();
    };
    const push = (words) => repo.commit({ 'moved.txt': words }, { branch: pull.branch });
    push('unseen');
    expect(await approve()).toContain('The branch has moved');

    await review();
    github.next(/PUT .*\/merge/, () => push('at the last moment'));
    expect(await approve()).toContain('The branch has moved');
    expect(repo.read('moved.txt')).toBeUndefined();

    await review();
    github.next(/PUT .*\/merge/, 'lose_answer');
    expect(await approve()).toMatch(/^\[MERGED\]/);
    expect(repo.read('moved.txt')).toBe('at the last moment');
  });
});

test('a restored fleet records a merge that it may have announced before, and says nothing', async () => {
  const { group, pull } = await shipped();
  repo.merge(pull.number);
  await fleet.db.botState.updateMany({ data: { quietUntil: new Date('9999-01-01') } });
  await fleet.runJobs('coding.watch');
  await fleet.settled();
  await fleet.db.botState.updateMany({ data: { quietUntil: null } });

  expect(group.texts.slice(2)).toEqual([]);
  expect((await group.ask(OWNER, '/tasks')).text).toContain('merged');
});

describe('of three pull requests', () => {
  let group, large, apart, rival, shared, regret;
  beforeEach(async () => {
    [shared, regret] = [`shared-${++count}.txt`, `regret-${count}.txt`];
    const many = Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`many-${count}/${n}.txt`, 'x']));
    ({ group, pull: large } = await shipped({ ...many, [shared]: 'a' }));
    ({ pull: apart } = await shop.ship(group, `an unrelated one ${count}`, { [regret]: 'x' }));
    ({ pull: rival } = await shop.ship(group, `a rival one ${count}`, { [shared]: 'c' }));
    await group.waitFor('[CONFLICT]');
    await fleet.settled();
  });

  test('two that touch the same file get one notice, past the first page of files', async () => {
    await fleet.runJobs('coding.watch');
    await fleet.settled();

    expect(group.texts.filter((text) => text.startsWith('[CONFLICT]'))).toEqual([
      `[CONFLICT] PRs #${large.number} and #${rival.number} touch the same files: ${shared}. The owner picks.`,
    ]);
  });

  test('a merge and a close made on GitHub reach the chat once, beside a diff that GitHub will not list', async () => {
    repo.commit({ 'huge.txt': 'x' }, { branch: 'huge' });
    const huge = repo.openPull({ branch: 'huge', title: 'Vendor everything' });
    const tooLarge = { status: 422, message: 'Sorry, this diff is taking too long to generate.' };
    for (let poll = 0; poll < 2; poll++) github.next(new RegExp(`/pulls/${huge.number}/files`), tooLarge);
    const told = group.texts.length;
    repo.merge(apart.number);
    repo.close(rival.number);
    await fleet.runJobs('coding.watch');
    await fleet.runJobs('coding.watch');
    await fleet.settled();

    expect(group.texts.slice(told).toSorted()).toEqual([
      `[CLOSED] PR #${rival.number} was closed on GitHub: a rival one ${count}`,
      `[MERGED] PR #${apart.number} was merged on GitHub: an unrelated one ${count}`,
    ]);
    expect((await group.ask(OWNER, `/approve ${rival.number}`)).text).toContain('It is closed.');
  });

  test('a clawback closes the open one and deletes its branch', async () => {
    expect((await group.ask(person(), `/clawback ${large.number}`)).text).toMatch(/owner/);
    expect(large.state).toBe('open');

    expect((await group.ask(OWNER, `/clawback ${large.number}`)).text).toMatch(/^\[CLOSED\]/);
    expect(large.state).toBe('closed');
    expect(repo.branches).not.toContain(large.branch);
  });

  test('a clawback of the merged one opens one revert, which waits for approval', async () => {
    repo.merge(apart.number);
    await fleet.runJobs('coding.watch');
    await group.waitFor('[MERGED]');
    const before = repo.pulls.length;
    const clawback = () => group.ask(OWNER, `@zao-devz clawback ${apart.number}`);
    await clawback();
    const card = await clawback();
    expect(repo.pulls.slice(before)).toMatchObject([{ state: 'open' }]);
    expect(repo.read(regret)).toBe('x');

    await group.tap(OWNER, card, 'APPROVE MERGE');
    await group.waitFor(`[MERGED] PR #${before + 1}`);
    expect(repo.read(regret)).toBeUndefined();
    expect((await clawback()).text).toContain('has already reverted it');
  });
});
