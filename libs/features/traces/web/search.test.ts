import { openPortal, OWNER, person, startFleet, tablesHolding, until } from '#testkit';

let fleet, portal, page;
beforeAll(async () => {
  fleet = await startFleet();
  portal = await openPortal(fleet);
  ({ page } = portal);
});
afterAll(() => Promise.all([portal?.close(), fleet.close()]));
afterEach(() => portal.throwOnFault());

const member = (first, last, username) => ({ ...person(first), last_name: last, ...(username && { username }) });
const found = async (path, q) =>
  (await fleet.api.get(`/api/${path}`).query({ q }).expect(200)).body.items.map(({ text }) => text);

async function shows(path, q, rows) {
  await portal.visit(`${path}${path.includes('?') ? '&' : '?'}q=nothing-at-all`);
  await page.getByText('Nothing matches').waitFor();
  await page.getByRole('searchbox').fill(q);
  await rows.first().waitFor();
  return rows.allInnerTexts();
}

test('a member is found by surname, @handle or id, whatever the accents and word order', async () => {
  const group = await fleet.group();
  const jose = member('José', 'Núñez', 'Pepe_N');
  await group.ask(jose, '@zao-stock is the café open?');
  await group.ask(member('Łukasz', 'O’Strauß'), '@zao-stock second');
  await group.ask(member('Lê', 'Đặng'), '@zao-stock third');
  await group.ask(member('Алёна', 'Иванова'), '@zao-stock fourth');

  expect(await shows('/turns', 'nunez jose', page.locator('.turn-row'))).toEqual([
    expect.stringContaining('José Núñez'),
  ]);
  for (const q of ['NÚÑEZ', 'Nunez, José'.normalize('NFD'), '@PEPE_n', 'pepe_n', String(jose.id), 'open cafe nunez'])
    expect([q, await found('turns', q)]).toEqual([q, ['is the café open?']]);
  expect(await found('turns', "o'strauss lukasz")).toEqual(['second']);
  expect(await found('turns', 'dang le')).toEqual(['third']);
  expect(await found('turns', 'иванова алена')).toEqual(['fourth']);
  for (const q of ['nunez lukasz', 'caf_', 'ca％n', '\\', String(jose.id).slice(0, -1) + 'x'])
    expect([q, await found('turns', q)]).toEqual([q, []]);
  expect(JSON.stringify(fleet.model.requests)).not.toContain('Núñez');
});

test('posts are searched by their words', async () => {
  const group = await fleet.group();
  fleet.model.on('reply', 'dessert', 'The crème brûlée is at the gate.');
  await group.ask(person(), '@zao-stock any dessert?');
  await (await fleet.group()).ask(person(), '@zao-stock any gate?');
  await fleet.settled();

  const cards = await shows('/turns?view=posts', 'GATE brulee', page.getByRole('article'));
  expect(cards).toEqual([expect.stringContaining('crème brûlée')]);
});

test('a contribution is found by its number from any tab, and by its author', async () => {
  const [group, zoe] = [await fleet.group(), member('Zoë', 'Ångström', 'zed_a')];
  await group.ask(zoe, '/contribute fact: The façade is blue');
  const { text } = await group.ask(OWNER, '/contribute fact: Doors open at seven');
  const [number] = /#\d+/.exec(text);
  await fleet.settled();

  expect(await shows('/knowledge', number, page.getByRole('article'))).toEqual([expect.stringContaining('Doors open')]);
  for (const q of ['angstrom zoe', '@zed_a', String(zoe.id), 'blue facade'])
    expect([q, await found('contributions', q)]).toEqual([q, ['The façade is blue']]);
  expect(await found('contributions', '#99999')).toEqual([]);
});

test('a surname goes with /forget, and with retention', async () => {
  const group = await fleet.group();
  const [leaver, stayer] = [member('Ida', 'Quillfeather'), member('Bo', 'Thistlewood')];
  await group.ask(leaver, '/contribute fact: Tents go up on Friday');
  await group.ask(stayer, '@zao-stock is that so?', { replyTo: group.say(leaver, 'It will rain.') });
  expect(await tablesHolding(fleet, 'Quillfeather')).toContain('Turn');

  await fleet.dm('zao-stock', leaver).ask(leaver, '/forget yes');
  await until(async () => (await tablesHolding(fleet, 'Quillfeather')).length === 0, 'the surname to be forgotten');
  expect(await tablesHolding(fleet, 'Thistlewood')).toContain('Turn');

  await fleet.db.turn.updateMany({ where: { surname: 'Thistlewood' }, data: { createdAt: new Date(0) } });
  await fleet.runJobs('forgetting.expire');
  expect(await tablesHolding(fleet, 'Thistlewood')).toEqual([]);
});
