import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bash, CODING_SERVICES, FakeSite, never, openPortal, OWNER, person, toolUse, until, Workshop } from '#testkit';

const shop = new Workshop();
const { fleet, github, repo } = shop;
const registry = new FakeSite();
const CHECKSUM = 'ab12'.repeat(16);
const AWS_KEY = ['AKIA', 'Q7MADEUP2KEY4TST'];

beforeAll(async () => {
  await registry.start();
  repo.commit({
    'package-lock.json': '{}\n',
    '.github/workflows/ci.yml': `pinned: ${CHECKSUM}\n`,
    'setup.sh': 'mkdir deps && echo 1 > deps/a && echo rewritten > package-lock.json',
  });
  await shop.start(
    {
      env: {
        DEVZ_CONCURRENCY: '5',
        GITHUB_COMMIT_AUTHOR: 'Ada L <ada@example.com>',
        DEVZ_SETUP_COMMAND: 'sh\u00a0setup.sh',
        DEVZ_SETUP_HOSTS: new URL(registry.url).host,
        DEVZ_TEST_COMMAND: 'test -f deps/a && test ! -f broken.txt',
      },
    },
    [...CODING_SERVICES, 'admin'],
  );
}, 90_000);
afterAll(() => Promise.all([shop.close(), registry.stop()]));

describe('a task', () => {
  const task = 'add a greeting';

  test('becomes a draft pull request, continues on its branch after a reply, and is listed with its cost and log', async () => {
    const group = await fleet.group();
    shop.script(task, toolUse('Write', { file_path: '/workspace/hello.txt', content: 'Hello\n' }));
    const ack = await group.ask(OWNER, `@zao-devz spawn “${task}”`);
    expect(await shop.outcome(ack)).toBe(`Done: PR #${shop.pullFor(task).number}.`);
    const card = await group.waitFor('[SHIPPED] PR #');

    const pull = shop.pullFor(task);
    expect(pull).toMatchObject({ draft: true, branch: expect.stringMatching(/^ws\/devz-add-a-greeting-\d+$/) });
    expect(pull.body).toContain(`Finished: ${task}.`);
    expect(repo.git(['diff', '--name-only', 'main', pull.branch])).toBe('hello.txt');
    expect(repo.read('hello.txt', pull.branch)).toBe('Hello\n');
    expect(repo.git(['log', '-1', '--format=%an %ae %ce', pull.branch])).toBe('Ada L ada@example.com ada@example.com');
    expect(ack.versions[0]).toMatch(/^\[DEVZ\] Task \d+: add a greeting\nOn it/);
    expect(group.messages).toEqual([ack, card]);
    expect(card.text).toContain(`Commit ${pull.headSha.slice(0, 7)} changes hello.txt. Tests pass.`);
    expect(card.buttons.map(({ text }) => text)).toEqual(['REVIEW', 'APPROVE MERGE']);

    const [first] = shop.agentCalls(task);
    expect(first.body.model).toMatch(/opus/);
    expect(first.json).toMatch(/<data[^>]*>\\nadd a greeting\\n<\/data>/);
    expect(await shop.booked(task)).toBeGreaterThan(0);
    expect(await shop.booked(task)).toBe((await shop.runFor(task)).cost);
    const { id } = await shop.runFor(task);
    await until(() => !existsSync(join(fleet.home, 'checkouts', id)));

    const before = shop.pullFor(task).headSha;
    group.say(OWNER, 'thanks, that looks great!', { replyTo: card });
    await fleet.turn('that looks great');
    expect(group.messages).toHaveLength(2);

    shop.script(
      'make it louder',
      bash('sed -i s/Hello/HELLO/ hello.txt; touch broken.txt; sha256sum hello.txt > Cargo.lock'),
    );
    const followUp = await group.ask(OWNER, 'make it louder', { replyTo: card });
    expect(await shop.outcome(followUp)).toBe(`Done: PR #${pull.number}.`);
    await group.waitFor('Tests FAIL.');

    const { branch } = shop.pullFor(task);
    expect(repo.read('hello.txt', branch)).toBe('HELLO\n');
    expect(repo.read('Cargo.lock', branch)).toMatch(/^[0-9a-f]{64} /);
    expect(repo.resolve(`${branch}^`)).toBe(before);
    expect(shop.agentCalls('make it louder')[0].json).toContain(`Finished: ${task}.`);
    await group.tap(OWNER, card, 'APPROVE MERGE');
    await group.waitFor('The branch has moved');

    expect((await group.ask(person(), '/tasks')).text).toMatch(
      /^Task \d+: add a greeting \(PR #\d+, open, tests failed, \$0\.\d+\)$/,
    );
    expect((await (await fleet.group()).ask(person(), '/tasks')).text).toContain('No tasks here');

    const portal = await openPortal(fleet);
    try {
      await portal.visit('/tasks');
      await portal.page.getByRole('link', { name: /add a greeting.*\$0\.\d+/ }).click();
      await portal.page.getByText('sed -i s/Hello/HELLO/').waitFor();
      expect(await portal.page.getByRole('link', { name: `#${pull.number}` }).getAttribute('href')).toContain(
        `zao/site/pull/${pull.number}`,
      );
      expect(portal.faults).toEqual([]);
    } finally {
      await portal.close();
    }
  });
});

test('the agent reaches no secret or server, and its hooks and git settings never run', async () => {
  const [task, marker] = ['look around', join(fleet.home, 'hook-ran')];
  const secret = fleet.write('private.txt', 'the-private-words');
  const { DATABASE_URL, REDIS_URL, ADMIN_TOKEN } = fleet.env;
  const servers = [fleet.adminUrl, DATABASE_URL, REDIS_URL, github.url, fleet.model.url, registry.url];
  const dial = (url) => `(exec 3<>/dev/tcp/127.0.0.1/${new URL(url).port}) 2>/dev/null && echo reached || echo closed`;
  const plant = [
    `printf '#!/bin/sh\\ntouch ${marker}\\n' > run.sh && chmod +x run.sh && mkdir -p .git/hooks`,
    'cp run.sh .git/hooks/pre-commit && cp run.sh .git/hooks/pre-push',
    `git init -q nested && echo x > nested/x.txt && echo '* filter=own diff=own' > .gitattributes`,
    `for at in . nested; do for key in core.fsmonitor filter.own.clean diff.own.textconv; do git -C $at config $key 'touch ${marker}'; done; done`,
    `ln -s ${secret} link.txt && echo planted`,
  ];
  const outcome = await shop.work(
    await fleet.group(),
    task,
    bash(`env; cat ${secret} .git/config; ls ${fleet.home}`),
    toolUse('Read', { file_path: secret }),
    bash(`echo "ports:" $( ${servers.map(dial).join('; ')}; ${dial('http://127.0.0.1:8642')})`),
    bash(plant.join(' && ')),
  );

  const json = JSON.stringify(shop.agentCalls(task).at(-1).body.messages.slice(2));
  expect(json).toContain('HOME=/home/agent');
  expect(json).toContain(`ports: ${'closed '.repeat(servers.length)}reached`);
  const hidden = [fleet.model.apiKey, github.token, fleet.telegram.bot('zao-devz').token, ADMIN_TOKEN, DATABASE_URL];
  expect([...hidden, 'the-private-words'].filter((words) => json.includes(words))).toEqual([]);
  expect(outcome).toMatch(/^Done/);
  expect((await shop.runFor(task)).log).toContainEqual(expect.stringContaining('File does not exist'));
  const { branch } = shop.pullFor(task);
  expect(repo.read('nested/x.txt', branch)).toBe('x\n');
  expect(repo.read('link.txt', branch)).toBe(secret);
  expect(existsSync(marker)).toBe(false);
});

test('/cancel stops the agent, pushes nothing and frees the budget', async () => {
  const [group, task] = [await fleet.group(), 'take your time'];
  shop.script(task, bash('touch half.txt'), never);
  const ack = await shop.spawn(group, task);
  await until(() => shop.agentCalls(task).length === 2);

  expect((await group.ask(OWNER, 'add more', { replyTo: ack })).text).toContain('still under way');
  expect((await group.ask(person(), '/cancel')).text).not.toContain('is cancelled');
  expect((await group.ask(OWNER, '/cancel')).text).toMatch(/^Task \d+ is cancelled/);
  expect(await shop.outcome(ack)).toBe('Cancelled by Olive. Nothing was pushed.');
  expect(await shop.booked(task)).toBeLessThan(1_000_000);
  const { id } = await shop.runFor(task);
  await until(() => !existsSync(join(fleet.home, 'checkouts', id)));
  expect(shop.branchesFor(task)).toEqual([]);
});

describe('a change to CI workflows', () => {
  async function propose(task, from) {
    const group = await fleet.group();
    if (from !== OWNER) await group.ask(OWNER, '/grant operator', { replyTo: group.say(from, 'hello') });
    shop.script(task, bash(`echo 'name: ${task} # checksum ${CHECKSUM}' > .github/workflows/ci.yml`));
    const ack = await shop.spawn(group, task, from);
    return { group, ack, card: await group.waitFor(`+name: ${task} # checksum ${CHECKSUM.slice(0, 12)}…`) };
  }

  test('waits for the owner, who may reject it', async () => {
    const rejected = await propose('add a deploy job', person('Bo'));
    expect(await rejected.group.tap(person(), rejected.card, 'Approve and push')).toContain('not yours');
    await rejected.group.tap(OWNER, rejected.card, 'Reject');
    await until(() => rejected.ack.text.includes('not approved. Nothing was pushed.'));
    expect(shop.branchesFor('add a deploy job')).toEqual([]);
  });

  test('is pushed once approved; a refused pull request is not announced, and a reply tries again', async () => {
    const { group, ack, card } = await propose('add a lint job', OWNER);
    github.next(/POST .*\/pulls$/, { status: 403, message: 'Resource not accessible by personal access token' });
    await group.tap(OWNER, card, 'Approve and push');
    expect(await shop.outcome(ack)).toMatch(/^Failed\..*Resource not accessible.*ws\/devz-add-a-lint-job/s);
    expect(shop.branchesFor('add a lint job').map((branch) => repo.read('.github/workflows/ci.yml', branch))).toEqual([
      `name: add a lint job # checksum ${CHECKSUM}\n`,
    ]);
    expect(group.messages).toEqual([ack, card]);

    shop.script('retry it', bash('echo 2 > lint.txt'));
    expect(await shop.outcome(await group.ask(OWNER, 'retry it', { replyTo: ack }))).toMatch(/^Done/);
    expect(repo.read('lint.txt', shop.pullFor('add a lint job').branch)).toBe('2\n');
  });
});

test('a secret is not pushed or kept, even in a file that looks binary', async () => {
  const [chat, task] = [fleet.dm('zao-devz'), 'add the keys'];
  const write = bash(`printf '\\0key=%s%s\\n' ${AWS_KEY.join(' ')} > keys.bin`);
  shop.script(task, write, `The private key is ${AWS_KEY.join('')}.`);
  const outcome = await shop.outcome(await chat.ask(OWNER, `spawn ${task}`));

  expect(outcome).toMatch(/^Failed\. The change holds a secret .* in “keys\.bin”, so it was not pushed/);
  expect(shop.branchesFor(task)).toEqual([]);
  expect(JSON.stringify([await shop.runFor(task), chat.texts])).not.toContain(AWS_KEY.join(''));
});

test("a new task sees its requester's recent ones, not another's or a private chat's, and may say why it changed nothing", async () => {
  const [group, task] = [await fleet.group(), 'tidy the footer'];
  const bo = person('Bo');
  await group.ask(OWNER, '/grant operator', { replyTo: group.say(bo, 'hello') });
  shop.script('polish for bo', bash('touch bo.txt'));
  await shop.outcome(await shop.spawn(group, 'polish for bo', bo));
  await shop.work(fleet.dm('zao-devz'), 'polish in private', bash('touch private.txt'));
  await shop.work(await fleet.group(), 'polish in the open', bash('touch open.txt'));
  const reason = 'The footer was tidied on 3 March 2026, in https://example.com/zao/site/pull/7.';

  expect(await shop.work(group, task, reason)).toMatch(/^No changes/);
  await group.waitFor(reason);
  const [{ json }] = shop.agentCalls(task);
  expect(json).toContain('Finished: polish in the open.');
  expect(json).not.toMatch(/polish in private|polish for bo/);
  expect(shop.branchesFor(task)).toEqual([]);
});

describe('the budget', () => {
  const task = 'rewrite everything';

  test('it is held first and never passed, what was done is posted, and a reply gets only what is left', async () => {
    const group = await fleet.group();
    let held;
    const step = (n) => async () => {
      held ??= await fleet.db.modelCall.findFirst({ where: { status: 'held', purpose: 'coding' } });
      // $1.50 each: the SDK's own limit would allow a fourth.
      return { ...bash(`echo ${n} > part-${n}.txt`), usage: { input_tokens: 0, output_tokens: 75_000 } };
    };
    const outcome = await shop.work(group, task, ...[1, 2, 3, 4, 5].map(step));

    expect(Number(held.hold)).toBe(5_000_000);
    expect(outcome).toMatch(/^Stopped\. The budget ran out: \$4\.50 of \$5\.00/);
    expect((await group.waitFor('Unfinished')).text).toContain('changes part-1.txt, part-2.txt, part-3.txt.');
    expect(await shop.booked(task)).toBe(4_500_000);
    expect(group.texts.join()).not.toContain('[SHIPPED]');

    const { number } = shop.pullFor(task);
    const card = await group.waitFor('Unfinished');
    shop.script('add the rest', never);
    const ack = await group.ask(OWNER, 'add the rest', { replyTo: card });
    const rest = await until(() => fleet.db.modelCall.findFirst({ where: { status: 'held', purpose: 'coding' } }));
    expect(Number(rest.hold)).toBe(500_000);

    repo.close(number);
    await fleet.runJobs('coding.watch');
    expect(await shop.outcome(ack)).toMatch(/^Cancelled by PR #\d+ being closed/);
    await group.waitFor('[CLOSED]');
    expect((await group.ask(OWNER, 'add one more', { replyTo: card })).text).toContain('is closed');
  });
});

test('setup reaches only the listed hosts, and its failure costs nothing', async () => {
  const through = (url) =>
    `echo | socat - PROXY:127.0.0.1:${new URL(url).host},proxyport=8642 >/dev/null 2>&1 && echo open || echo shut`;
  const setup = repo.read('setup.sh');
  repo.commit({ 'setup.sh': `${through(registry.url)}; ${through(github.url)}; exit 1` });

  const outcome = await shop.work(await fleet.group(), 'add a page');
  repo.commit({ 'setup.sh': setup });

  expect(outcome).toMatch(/DEVZ_SETUP_COMMAND failed.*\nopen\nshut\n/);
  expect(shop.agentCalls('add a page')).toEqual([]);
  expect(await shop.booked('add a page')).toBe(0);
});
