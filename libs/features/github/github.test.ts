import { Settings } from '#config';
import { Outage } from '#errors';
import { FakeGitHub } from '#testkit';
import { Clock } from '#time';
import { GitHub } from './github.js';
import { repoName } from './settings.js';

const server = new FakeGitHub();
beforeAll(() => server.start());
afterAll(() => server.close());

let count = 0;
const open = (env, name) =>
  new GitHub(new Settings({ FLEET_HOME: '/nonexistent', ...env }), new Clock()).repository('SOME_REPO', name);
function arrange(files?, env = server.env) {
  const remote = server.createRepo(`zao/site-${++count}`, files);
  return { remote, repository: open(env, remote.name) };
}

test.each([
  [{}, undefined, /set SOME_REPO and GITHUB_TOKEN/],
  [{ GITHUB_TOKEN: 'made-up' }, undefined, /set SOME_REPO\.$/],
  [{ GITHUB_APP_ID: '1' }, 'zao/site', /set GITHUB_APP_PRIVATE_KEY\.$/],
  [{ GITHUB_APP_PRIVATE_KEY: 'no-such.pem' }, 'zao/site', /GITHUB_APP_PRIVATE_KEY must be the full path/],
])('with %j and %s, the missing setting is named', (env, name, message) => {
  expect(() => open({ GITHUB_API_URL: server.url, ...env }, name)).toThrow(message);
});

test("a commit bears the owner's chosen author, who needs a name and an address", async () => {
  const as = (author) => arrange(undefined, { ...server.env, GITHUB_COMMIT_AUTHOR: author });
  const { remote, repository } = as('Zoë Q  <1+zoe@users.noreply.github.com>');
  await repository.commitFiles({ message: 'Add', files: { 'a.md': 'a' } });
  expect(remote.git(['log', '-1', '--format=%an|%ae'])).toMatch(/^Zoë Q\|1\+zoe@users.noreply.github.com$/);
  for (const author of ['Zoë', 'zoe@example.com', '<zoe@example.com>', 'Zoë <zoe>'])
    expect(() => as(author)).toThrow(/GITHUB_COMMIT_AUTHOR must look like/);
});

test('a repository may be named as it is copied', () => {
  const copies = [
    'zao/site',
    'https://github.com/zao/site/',
    'https://github.com/zao/site.git',
    'git@github.com:zao/site.git',
  ];
  expect(new Set(copies.map((copy) => repoName.parse(copy)))).toEqual(new Set(['zao/site']));
  expect(['site', 'zao/..', 'zao/site/pulls'].filter((name) => repoName.safeParse(name).success)).toEqual([]);
});

test('an App reads files and folders', async () => {
  const { repository } = arrange({ 'rules/a b#.md': '\ufeffÜber', 'rules/old/c.md': 'c' }, server.appEnv);

  expect(await repository.describe()).toMatchObject({ isPrivate: true, defaultBranch: 'main' });
  expect(await repository.token()).toMatch(/installation/);
  expect(await repository.readFile('rules/a b#.md')).toBe('Über');
  expect(await repository.readFile('rules')).toBeUndefined();
  expect(await repository.readFile('nothing.md')).toBeUndefined();
  expect(await repository.listFolder('nothing')).toEqual([]);
  expect(await repository.listFolder('rules/', { recursive: true })).toMatchObject([
    { path: 'rules/a b#.md', type: 'file' },
    { path: 'rules/old', type: 'folder' },
    { path: 'rules/old/c.md', name: 'c.md' },
  ]);
  await expect(open(server.appEnv, 'zao/other').describe()).rejects.toThrow('not installed on zao/other');
});

test('repeating a commit and a pull request whose answer was lost gives one of each', async () => {
  const { remote, repository } = arrange();
  const publish = async () => {
    await repository.commitFiles({ branch: 'ws/doc', message: 'Add a doc', files: { 'docs/1.md': 'One' } });
    return repository.pulls.open({ branch: 'ws/doc', title: 'Add a doc', body: '' });
  };
  server.next(/POST .*\/pulls$/, 'lose_answer');

  await expect(publish()).rejects.toThrow(Outage);
  expect(await publish()).toMatchObject({ number: 1, state: 'open' });
  expect(remote.pulls).toHaveLength(1);
  expect(remote.log('ws/doc')).toEqual(['Add a doc', 'Start']);
});

test("a commit that races another waits, and keeps the other's work", async () => {
  const { remote, repository } = arrange();
  const commit = () => repository.commitFiles({ message: 'Ours', files: { 'ours.md': '1' } });
  server.next(/PATCH .*refs/, () => remote.commit({ 'theirs.md': '2' }, { message: 'Theirs' }));

  await expect(commit()).rejects.toThrow(Outage);
  await commit();
  expect(remote.log()).toEqual(['Ours', 'Theirs', 'Start']);
});

test('lists are read to their last page', async () => {
  const { remote, repository } = arrange();
  remote.commit(Object.fromEntries(Array.from({ length: 105 }, (_, n) => [`${n}.md`, `${n}`])), { branch: 'big' });
  remote.commit({ 'a.md': 'a' }, { branch: 'small' });
  remote.openPull({ branch: 'big', title: 'Big', labels: ['WaveWarZ'] });
  remote.openPull({ branch: 'small', title: 'Small' });

  expect(await repository.pulls.listOpen('wavewarz')).toMatchObject([{ title: 'Big' }]);
  expect(await repository.pulls.files(1)).toHaveLength(105);
});

test('while rate-limited, GitHub is left alone', async () => {
  const { repository } = arrange();
  server.rateLimitNext(/GET/, 30);

  await expect(repository.describe()).rejects.toMatchObject({ retryAfterMs: 30_000 });
  const calls = server.requests.length;
  await expect(repository.describe()).rejects.toThrow(Outage);
  expect(server.requests).toHaveLength(calls);
});

test('a bad token, an unseen repository and an empty one each say what to fix', async () => {
  const commit = { message: 'Add', files: { 'a.md': 'a' } };
  await expect(arrange(undefined, { ...server.env, GITHUB_TOKEN: 'wrong' }).repository.describe()).rejects.toThrow(
    'check GITHUB_TOKEN',
  );
  await expect(open(server.env, 'zao/unseen').describe()).rejects.toThrow('no repository zao/unseen');
  await expect(arrange({}).repository.commitFiles(commit)).rejects.toThrow('is empty');
});
