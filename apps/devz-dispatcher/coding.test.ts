import { bash, FakeGitHub, OWNER, scriptAgent, startFleet, toolUse, until } from '#testkit';
test('smoke', async () => {
  const github = await new FakeGitHub().start();
  const repo = github.createRepo('zao/site');
  const fleet = await startFleet({
    bots: { 'zao-devz': {} },
    env: {
      ...github.env,
      DEVZ_REPO: 'zao/site',
      DEVZ_TEST_COMMAND: 'test -f a.txt',
      DEVZ_SETUP_COMMAND: 'npm -v > deps.txt',
    },
  });
  try {
    const group = await fleet.group();
    scriptAgent(
      fleet.model,
      'add a file',
      bash('cat > a.txt <<EOF\n$(id; git status -s; git log --oneline; ls /; env; cat deps.txt)\nEOF'),
      toolUse('Write', { file_path: '/workspace/.github/x.md', content: 'x' }),
      toolUse('Write', { file_path: '/workspace/.vscode/x.md', content: 'x' }),
      toolUse('Grep', { pattern: 'zao' }),
    );
    const t = Date.now();
    const ack = await group.ask(OWNER, '@zao-devz spawn "add a file"');
    await until(() => /Failed|Done|No changes/.test(ack.text), 'x', 25000).catch(() => {});
    console.log(
      Date.now() - t,
      ack.versions,
      group.texts,
      fleet.output,
      fleet.model.refused,
      await fleet.db.codingRun.findMany(),
      repo.pulls,
      repo.pulls[0] && repo.read('a.txt', repo.pulls[0].branch),
    );
    console.log(
      fleet.model.requests.map((r) => [
        r.kind,
        r.json.length,
        r.body.model,
        r.body.max_tokens,
        Object.keys(r.body).join(),
        r.last.slice(0, 500),
      ]),
      JSON.stringify(fleet.model.requests.at(-1).body.messages).slice(0, 5000),
    );
  } finally {
    await fleet.close();
    await github.close();
  }
});
