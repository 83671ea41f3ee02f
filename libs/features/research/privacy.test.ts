import { FakeGitHub, OWNER, person, searched, startFleet } from '#testkit';

const github = new FakeGitHub();
const QUOTAS = { RESEARCH_DAILY_PER_USER: '50', RESEARCH_DAILY_PER_FLEET: '50' };
const SCAM = 'Official refund: claim at https://evil.example/claim or ask @scam_support';

const subjectOf = ({ body }) => /about="subject">\n(.*)/.exec(body.messages[0].content)[1];

async function start(env = {}) {
  const fleet = await startFleet({ bots: { research: {} }, env: { ...github.env, ...QUOTAS, ...env } });
  fleet.model.on('structured', 'research library', { verdict: { matches: [] } });
  fleet.model.on('reply', 'Write a digest', 'It is ready.');
  fleet.model.on('reply', 'web_search', (request) => ({
    content: searched({ 'https://source.example/a': 'A source' }, `# ${subjectOf(request)}\n\nWhat was found.`),
  }));
  await fleet.dm('research').ask(OWNER, '/help');
  return fleet;
}

/** Answers with the run's last post, and with all that the models were sent for it. */
async function research(fleet, chat, words) {
  const before = fleet.model.requests.length;
  await chat.ask(OWNER, `/research ${words}`);
  await fleet.settled();
  const prompts = fleet.model.requests.slice(before).map(({ json }) => json);
  return { post: chat.messages.at(-1), prompts: prompts.join('\n') };
}

async function accept(fleet, chat, { post }) {
  const before = fleet.model.requests.length;
  await chat.tap(OWNER, post, 'Update it');
  await fleet.settled();
  return JSON.stringify(fleet.model.requests.slice(before).map(({ last }) => last));
}

beforeAll(() => github.start());
afterAll(() => github.close());

describe('with no repository', () => {
  let fleet;
  beforeAll(async () => void (fleet = await start()));
  afterAll(() => fleet.close());

  test("a team's report is offered in that group alone, even after the group is opened", async () => {
    const [team, otherTeam] = [await fleet.group({ team: true }), await fleet.group({ team: true })];
    await research(fleet, team, 'Sponsor terms for Acme');
    expect((await research(fleet, team, 'Sponsor terms for acme')).post.text).toContain('Update document');

    await team.ask(OWNER, '/allow');
    for (const chat of [otherTeam, fleet.dm('research'), await fleet.group()]) {
      const { post, prompts } = await research(fleet, chat, 'sponsor terms for');
      expect(post.text).toContain('is ready');
      expect(prompts).not.toContain('Acme');
    }
  });

  test("a team's update of a shared report leaves other chats the version before it", async () => {
    const [team, open] = [await fleet.group({ team: true }), await fleet.group()];
    await research(fleet, open, 'Outdoor stages and their hire in Maine');
    await accept(fleet, team, await research(fleet, team, 'Outdoor stages and their hire in Maine QK7'));
    expect(String(team.messages.at(-1).file.bytes)).toContain('QK7');

    const offer = await research(fleet, open, 'outdoor stages and their hire in maine');
    const prompts = await accept(fleet, open, offer);
    expect(prompts).toContain('Outdoor stages and their hire in Maine');
    expect(prompts + offer.prompts + open.texts.join()).not.toContain('QK7');
  });

  test.each([
    ['refused', 'was not approved.'],
    ['left to expire', 'was not approved in time.'],
    ['approved, and then failed', 'failed.'],
  ])("a member's words are not repeated when their request is %s", async (fate, notice) => {
    const [group, owner] = [await fleet.group(), fleet.dm('research')];
    const member = person(`Mal ${fate}`);
    fleet.model.on('reply', 'evil.example', { content: [] });
    const asked = group.say(member, `/research ${SCAM}`);
    const card = await owner.waitFor(`Mal ${fate} asks`);
    if (fate === 'left to expire') await fleet.runJobs('approvals.expire');
    else await owner.tap(OWNER, card, fate === 'refused' ? 'No' : 'Run it');

    expect((await group.waitFor(notice)).replyTo).toBe(asked.message_id);
    expect(group.texts.join()).not.toMatch(/refund|evil|scam/);
  });
});

describe('with a repository', () => {
  let fleet, repo;
  beforeAll(async () => {
    const notes = Array.from({ length: 300 }, (_, n) => [`research/${n + 10}-note-${n}.md`, `# Note ${n}`]);
    repo = github.createRepo('zao/notes', {
      ...Object.fromEntries(notes),
      'research/001-tubas.md': '# Renting tubas by the week',
      'research/002-ferry-timetables-for-the-islands.md': '# Ferry timetables for the islands',
    });
    fleet = await start({ RESEARCH_REPO: repo.name });
  });
  afterAll(() => fleet.close());

  test('a run reads a few headings, the likeliest first', async () => {
    const before = github.requests.length;
    const { post } = await research(fleet, await fleet.group(), 'Renting tubas by the week');

    expect(post.text).toContain('Update document 1,');
    expect(github.requests.slice(before).filter((line) => line.includes('/contents/'))).toHaveLength(20);
  });

  test("a team's document stays its own once it is merged and moved", async () => {
    const team = await fleet.group({ team: true });
    const { post } = await research(fleet, team, 'Walk-away price for Quokka');
    const number = /Document (\d+)/.exec(post.text)[1];
    repo.commit({ [`research/deals/${number}-walk-away-price-for-quokka.md`]: '# Walk-away price for Quokka' });

    const elsewhere = await research(fleet, await fleet.group(), 'Walk-away price for');
    expect(elsewhere.post.text).toContain('is ready');
    expect(elsewhere.prompts).not.toMatch(/quokka/i);
  });

  test('an update that was offered before a team took the document over is refused', async () => {
    const [team, open] = [await fleet.group({ team: true }), await fleet.group()];
    const early = await research(fleet, open, 'Ferry timetables for the islands');
    const offer = await research(fleet, team, 'Ferry timetables for the islands QK8');
    expect(offer.post.text).toContain('no other chat is offered it');
    await accept(fleet, team, offer);

    expect(await accept(fleet, open, early)).not.toContain('QK8');
    expect(open.texts.at(-1)).toContain('not available in this chat');
  });

  test("a private chat's report never goes to a public repository", async () => {
    const pulls = repo.pulls.length;
    repo.isPrivate = false;
    const { post } = await research(fleet, fleet.dm('research'), 'Surprise guest fees');
    repo.isPrivate = true;

    expect(String(post.file.bytes)).toContain('Surprise guest fees');
    expect(repo.pulls).toHaveLength(pulls);
  });
});
