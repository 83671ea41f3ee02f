import { FakeGitHub, FakeSite, OWNER, person, rss, scoreAsWritten, searched, startFleet, until } from '#testkit';

const [github, site] = [new FakeGitHub(), new FakeSite()];
const operator = person('Opal');
const PAGES = { 'https://source.example/a': 'A source' };
const DIGEST = 'It works, on one chain so far.';
let fleet, repo, group, owner;

const subjectOf = ({ body }) => /about="subject">\n(.*)/.exec(body.messages[0].content)[1];
const writesReports = (request) => ({ content: searched(PAGES, `# ${subjectOf(request)}\n\nWhat was found.`) });
const deepCalls = (words) => fleet.model.about(words).filter(({ body }) => body.tool_choice);
const onReport = (words, ...answers) =>
  fleet.model.on('reply', words, ({ body }) => (body.tool_choice ? answers.shift() : undefined));
const pullIn = ({ text }) => repo.pull(Number(/pull\/(\d+)/.exec(text)[1]));

let hundreds = 0;
/** A document number above all that have been given out. */
const highNumber = () => ++hundreds * 100;
async function research(words, ending = /is ready|failed/, from = operator) {
  group.say(from, `/research ${words}`);
  return group.waitFor(ending);
}

beforeAll(async () => {
  await Promise.all([github.start(), site.start()]);
  repo = github.createRepo('zao/notes', {
    'research/music/012-zora/README.md': '# 12 — Zora protocol music royalties\n\nThe old findings.',
    'research/013-venues.md': '# Outdoor venues in Maine',
    'research/2026-04-21-notes.md': 'Not numbered.',
  });
  const limits = { RESEARCH_DAILY_PER_USER: '50', RESEARCH_DAILY_PER_GROUP: '3', RESEARCH_DAILY_PER_FLEET: '50' };
  fleet = await startFleet({
    bots: { zoe: {}, research: { env: { OPERATORS: operator.id } }, wavewarz: {} },
    env: { ...github.env, ...limits, RESEARCH_REPO: repo.name },
  });
  fleet.model.on('structured', 'research library', { verdict: { matches: [] } });
  fleet.model.on('reply', 'Write a digest', DIGEST);
  fleet.model.on('reply', 'web_search', writesReports);
  owner = fleet.dm('zoe');
  await owner.ask(OWNER, '/help');
});
beforeEach(async () => {
  group = await fleet.group({ bots: ['research'] });
  await fleet.settled();
  owner.messages.length = 0;
  fleet.model.requests.length = 0;
});
afterAll(async () => {
  await fleet.close();
  await Promise.all([github.close(), site.stop()]);
});

test('a request is screened, acknowledged, written up as the next document, and digested', async () => {
  const last = highNumber();
  repo.commit({ [`research/${last}-latest.md`]: '# The latest' });
  const digest = await research('Sync licensing');

  expect(group.texts[0]).toBe('[RESEARCH] Looking into “Sync licensing”. This takes a few minutes.');
  expect(digest.text.replace(/http.*\/pull/, '…/pull')).toBe(
    `[RESEARCH] Document ${last + 1} is ready: Sync licensing\n\n${DIGEST}\n\nPR: …/pull/${repo.pulls.length}`,
  );
  expect(repo.read(`research/${last + 1}-sync-licensing.md`, pullIn(digest).branch)).toBe(
    '# Sync licensing\n\nWhat was found.\n\n## Sources\n\n1. A source <https://source.example/a>\n',
  );
  expect(pullIn(digest).draft).toBe(true);
  expect(fleet.model.about('Sync licensing').map(({ kind, body }) => `${kind} ${body.model}`)).toEqual([
    'pre-screen claude-haiku-5-5',
    'structured claude-haiku-5-5',
    'reply claude-haiku-5-5',
    'reply claude-opus-5-6',
    'reply claude-sonnet-5-6',
    'tone claude-haiku-5-5',
    'tone claude-haiku-5-5',
  ]);
});

test("two runs at once take different numbers, above those in people's open pull requests", async () => {
  const byHand = highNumber();
  repo.commit({ [`research/${byHand}-by-hand.md`]: '# By hand' }, { branch: 'by-hand' });
  repo.openPull({ branch: 'by-hand', title: 'By hand' });
  const held = [];
  fleet.model.on('reply', 'web_search', async (request) => {
    if (!subjectOf(request).startsWith('Race')) return undefined;
    held.push(request);
    await until(() => held.length >= 2);
    return writesReports(request);
  });
  const digests = await Promise.all([
    research('Race bicycles', /ready: Race b/),
    research('Race of owls', /ready: Race o/),
  ]);

  expect(digests.map(({ text }) => /Document (\d+)/.exec(text)[1]).toSorted()).toEqual([
    `${byHand + 1}`,
    `${byHand + 2}`,
  ]);
});

test('a similar title leads to a proposal, and a yes to an update of that document', async () => {
  const card = await research('zora protocol: music royalty', 'Update document 12');
  expect(fleet.model.about('music royalty', 'reply')).toEqual([]);
  expect(await group.tap(person(), card, 'Update it')).toContain('not yours');
  await group.tap(operator, card, 'Update it');

  const digest = await group.waitFor('Document 12 is updated');
  expect(deepCalls('music royalty')[0].json).toContain('The old findings.');
  expect(repo.read('research/music/012-zora/README.md', pullIn(digest).branch)).toContain('What was found.');
});

test('the fast tier recognises other words for a title, and --new overrides it', async () => {
  fleet.model.next('structured', 'Open-air stages', {
    verdict: { matches: [{ subject: 1, document: 13, similarity: 0.81 }] },
  });
  await research('Open-air stages Down East', 'Update document 13');
  expect((await research('—new Open-air stages Down East')).text).toContain('is ready');
});

test("a member's request, to any bot, waits for the owner", async () => {
  group = await fleet.group({ bots: ['wavewarz'] });
  await research('Vinyl pressing', 'asked the owner', person('Milo'));
  const card = await owner.waitFor('Milo asks for research, for up to $5.00');
  await fleet.settled();
  expect(fleet.model.about('Vinyl pressing', 'reply')).toEqual([]);

  await owner.tap(OWNER, card, 'Run it');
  await group.waitFor('is ready: Vinyl pressing');
});

test('an empty, refused or unfinished result is a failure, with no pull request; the fourth run is over quota', async () => {
  const pulls = repo.pulls.length;
  onReport('Hollow', { content: [] });
  onReport('Forbidden', { content: [], stopReason: 'refusal' });
  onReport('Endless', { content: searched(PAGES, '# Endless\nAnd then'), stopReason: 'max_tokens' });

  await research('Hollow', 'failed. The model wrote an empty report.');
  await research('Forbidden', 'failed. The model refused');
  await research('Endless', 'failed. The report was cut short.');
  await research('One more', 'daily quota of research runs (3)', OWNER);
  expect(repo.pulls).toHaveLength(pulls);
});

test('a lost answer from GitHub repeats neither the report nor the pull request', async () => {
  const pulls = repo.pulls.length;
  github.next(/POST .*\/pulls$/, 'lose_answer');
  await research('Tape hiss');

  expect([deepCalls('Tape hiss').length, repo.pulls.length]).toEqual([1, pulls + 1]);
});

test('a digest that the guardrail stops, here for its length, leaves the link alone', async () => {
  fleet.model.on('reply', 'Kazoo', ({ body }) => (body.tools ? undefined : 'Buzz buzz. '.repeat(200)));
  fleet.model.next('tone', 'Buzz buzz', { verdict: { score: 2 } });

  expect((await research('Kazoo')).text).toMatch(/is ready, but I have no digest of it\. PR: http/);
  expect(fleet.model.about('Buzz buzz', 'tone').map(({ json }) => json.match(/buzz/gi).length)).toEqual([230]);
});

test('news above 0.9 about a past document is put to the owner, once', async () => {
  fleet.model.on('structured', 'You sort news', scoreAsWritten);
  await fleet.api.post('/api/feeds').send({ url: site.put('/feed', rss([])) });
  await fleet.settled();
  const news = (title, score) => ({ title, link: `https://news.example/${score}`, description: `magnetiq=${score}` });
  site.put(
    '/feed',
    rss([news('Sync licensing', 0.9), news('Maine outdoor venues', 0.95), news('Outdoor venues, Maine', 0.91)]),
  );
  await fleet.api.post('/api/feeds/polls');
  await fleet.settled();

  const cards = owner.messages.filter(({ text }) => text.includes('Update document'));
  expect(cards.map(({ text }) => text)).toEqual([expect.stringMatching(/document 13[^]*news\.example\/0\.95/)]);
  await owner.tap(OWNER, cards[0], 'Update it');
  await owner.waitFor('Document 13 is updated');
});

test('a template that cannot be read fails the run before it costs anything, and the group learns no path', async () => {
  fleet.write('bots/research/report-template.md', Buffer.from('## Verdict', 'utf16le'));
  const { text } = await research('--new Tubas');

  expect(text).toBe('[RESEARCH] Research on “Tubas” failed. The owner can see why in the portal.');
  expect((await fleet.api.get('/api/research')).body.items[0].error).toContain('Save it as UTF-8');
  expect(fleet.model.about('Tubas', 'reply')).toEqual([]);

  fleet.write('bots/research/report-template.md', '\n');
  await research('--new Horns', 'is ready');
  expect(deepCalls('Horns')[0].body.system[0].text).toContain('## Open questions');
});

test("with no repository the report is attached, and follows the owner's template", async () => {
  await fleet.stop();
  fleet.write('bots/research/report-template.md', '## Verdict in one line');
  await fleet.up([], { RESEARCH_REPO: undefined });
  const { file, text } = await research('Busking permits');

  expect(text).toContain(DIGEST);
  expect(file.name).toBe('001-busking-permits.md');
  expect(String(file.bytes)).toContain('https://source.example/a');
  expect(deepCalls('Busking permits')[0].body.system[0].text).toContain('## Verdict in one line');
  await research('busking permits', 'Update document 1,');

  // What was attached in a private chat is offered for an update there alone.
  owner.say(OWNER, '/research Surprise guest fees');
  await owner.waitFor('Document 2 is ready');
  owner.say(OWNER, '/research surprise guest fees');
  await owner.waitFor('Update document 2,');
  await research('Surprise guest fees', 'Document 3 is ready');

  fleet.write('bots/research/report-template.md', '');
  await fleet.restart();
});
