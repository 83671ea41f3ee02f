import { OWNER, person, searched, startFleet, toolUse } from '#testkit';

const FILLER = 'Nothing of note is said in this sentence. '.repeat(40);
const QUOTAS = { RESEARCH_DAILY_PER_USER: '50', RESEARCH_DAILY_PER_FLEET: '50' };

let fleet;
beforeAll(async () => {
  fleet = await startFleet({ bots: { research: {} }, env: QUOTAS });
  fleet.model.on('reply', 'Write a digest', 'It is ready.');
  fleet.model.on('reply', 'web_search', ({ body }) => {
    const subject = /about="subject">\n(.*)/.exec(body.messages[0].content)[1];
    const report = `# ${subject}\n\n${FILLER}The quietest ${subject} weigh nine stone. ${FILLER}`;
    return { content: searched({ 'https://source.example/a': 'A source' }, report) };
  });
});
afterAll(() => fleet.close());

async function research(chat, subject) {
  await chat.ask(OWNER, `/research --new ${subject}`);
  await fleet.settled();
}

async function toolResult(chat, q) {
  const words = `search number ${fleet.model.requests.length}`;
  fleet.model.next('reply', words, toolUse('knowledge_search', { q }), 'Found.');
  await chat.ask(OWNER, `@research ${words}`);
  return fleet.model.about(words, 'reply').at(-1).last;
}

test('/ask and the search tool find the passage of a report, and cite it as a report', async () => {
  await research(await fleet.group(), 'generators');
  const elsewhere = await fleet.group();

  expect(await toolResult(elsewhere, 'quietest generator')).toMatch(
    /Research report \d+.*not the community's word.*nine stone/,
  );
  fleet.model.next('reply', 'nine stone', 'A report says that they are heavy.');
  expect((await elsewhere.ask(person(), '/ask what do the quietest generators weigh?')).text).toMatch(
    /heavy[^]*Sources: Research report \d+/,
  );
  expect(await toolResult(elsewhere, 'parking permit')).toContain('Nothing is known');
});

test("a team's report is found in that group alone", async () => {
  const team = await fleet.group({ team: true });
  await research(team, 'marquees');

  expect(await toolResult(team, 'marquees')).toContain('marquees weigh');
  expect(await toolResult(await fleet.group(), 'marquees')).toContain('Nothing is known');
});

test('an entry is found by its number, and shown by the passage that matches', async () => {
  const group = await fleet.group();
  const ids = [];
  for (const gate of ['north', 'south']) {
    const { text } = await group.ask(OWNER, `/contribute fact: ${FILLER}Deliveries use the ${gate} gate. ${FILLER}`);
    ids.push(/#\d+/.exec(text)[0]);
  }

  expect((await toolResult(group, 'delivery gate')).match(/\w+ gate/g).sort()).toEqual(['north gate', 'south gate']);
  expect((await toolResult(group, ids[0])).match(/\w+ gate/g)).toEqual(['north gate']);
});
