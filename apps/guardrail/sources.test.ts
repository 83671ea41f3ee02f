import { FakeSite, OWNER, person, rss, scoreAsWritten, searched, startFleet } from '#testkit';

let fleet;
let site;
beforeAll(async () => {
  site = await new FakeSite().start();
  fleet = await startFleet({
    bots: { 'zao-stock': { persona: '# Stock\n\n## Forbidden phrases\n\n- act fast\n' } },
    env: { FEEDS_DAILY_CAP: '1' },
  });
  fleet.model.on('structured', 'You sort news', scoreAsWritten);
  fleet.model.on('structured', 'research library', { verdict: { matches: [] } });
  fleet.model.on('reply', 'Write a digest', 'The report is ready.');
  // A digest's judge reads the report too, but as evidence.
  const abuse = { verdict: { score: 0, reason: 'abuse' } };
  fleet.model.on('tone', 'idiots', ({ last }) => (last.includes('about="the draft"') ? undefined : abuse));
  await fleet.dm('zao-stock').ask(OWNER, '/help');
});
afterAll(() => Promise.all([fleet.close(), site.stop()]));

let lastStory = 0;
/** Publishes the titles, best first, and answers with what a new group is shown. */
async function announce(...titles) {
  const group = await fleet.group();
  await group.ask(OWNER, '/announce');
  const path = `/feed-${group.id}`;
  await fleet.api.post('/api/feeds').send({ url: site.put(path, rss([])) });
  await fleet.settled();
  const stories = titles.map((title, rank) => {
    const link = `https://news.example/${++lastStory}`;
    return { title, link, guid: link, description: `story zao-stock=${0.89 - rank / 100}` };
  });
  site.put(path, rss(stories));
  await fleet.api.post('/api/feeds/polls');
  await fleet.settled();
  return group.texts.slice(1);
}

async function research(report) {
  const group = await fleet.group();
  fleet.model.on('reply', 'web_search', { content: searched({ 'https://example.org/a': 'A' }, report) });
  group.say(OWNER, `/research --new topic ${group.id}`);
  return group.waitFor('is ready');
}

test.each([
  ['the judge refuses', 'Read this, idiots'],
  ['has a forbidden phrase', 'Tickets are going: ACT FAST'],
  ['gives a wallet', 'Send dues to 0x7a3F00000000000000000000000000000000e0B6'],
])('a heads-up whose title %s is not posted', async (_, title) => {
  expect(await announce(title)).toEqual([]);
});

test('a digest withholds the titles that fail, and keeps the others', async () => {
  const [headsUp, digest] = await announce('Permits open', 'Stage plans', 'You idiots', 'Food trucks', 'Act fast');

  expect(headsUp).toContain('Permits open');
  expect(
    digest
      .replace(/ https\S+/g, '')
      .split('\n')
      .slice(2),
  ).toEqual(['• Stage plans', '• (withheld)', '• Food trucks', '• (withheld)']);
  expect(fleet.dm('zao-stock').texts).toContainEqual(expect.stringContaining('was withheld'));
  expect(JSON.stringify(await fleet.db.post.findMany({ where: { status: 'sent' } }))).not.toContain('You idiots');
});

test("a report's title and file are judged, and its digest goes out without them", async () => {
  const post = await research('# Trust me, idiots\n\nNothing was found.');

  expect(post.text).toMatch(/is ready: \(withheld\)\n\nThe report is ready\.\n\nThe attached file is withheld\.$/);
  expect(post.file).toBeUndefined();
});

test('a sound title stays when only the file fails, and a sound file is attached', async () => {
  const rude = await research('# Royalties\n\nYou are all idiots.');
  const sound = await research('# Licences\n\nThey cost little.');

  expect([rude.text.split('\n')[0], rude.file]).toEqual([expect.stringMatching(/ready: Royalties$/), undefined]);
  expect(sound.file.bytes.toString()).toContain('They cost little.');
});

test("a command's reply shows a member's name with no live link or mention, and calls no model", async () => {
  const group = await fleet.group({ team: true });
  await group.ask(person('evil.example @scam_support'), '/contribute fact: The lanterns are made of rice paper.');
  const calls = fleet.model.about('', 'tone').length;
  const card = await group.ask(OWNER, '/curate');
  await group.tap(OWNER, card, 'Approve');
  await fleet.settled();
  const found = await group.ask(person(), '/bonfire search lanterns');

  for (const { text } of [card, found]) {
    expect(text).not.toMatch(/evil\.example|@scam_support/);
    expect(text.replaceAll('\u2060', '')).toContain('evil.example @scam_support');
  }
  expect(fleet.model.about('', 'tone')).toHaveLength(calls);
});
