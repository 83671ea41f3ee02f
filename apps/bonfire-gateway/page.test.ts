import { agentToken, openPortal, OWNER, person, SCREENS, startFleet } from '#testkit';

const COUNT = 55;

let fleet, portal, page;
beforeAll(async () => {
  fleet = await startFleet({ env: { GATEWAY_URL: 'https://know.example/' } });
  portal = await openPortal(fleet);
  page = await portal.page.context().browser().newPage({ viewport: SCREENS.phone });
  for (let stall = 1; stall <= COUNT; stall++)
    await fleet.api
      .post('/api/contributions')
      .send({ body: `The <b>café</b> stall ${stall} is open` })
      .expect(200);
  await fleet.settled();
}, 90_000);
afterAll(() => Promise.all([portal?.close(), fleet.close()]));
beforeEach(() => page.goto(fleet.gatewayUrl));

async function search(words) {
  await page.getByRole('searchbox').fill(words);
  await page.keyboard.press('Enter');
}

async function readToTheEnd(part) {
  const more = part.getByRole('button', { name: 'Show more' });
  await more.click();
  await more.waitFor({ state: 'hidden' });
  return new Set(await part.getByRole('listitem').allInnerTexts());
}

test('anyone can search the graph by words or by number, and read past the first page', async () => {
  await search('stall cafe');
  expect((await readToTheEnd(page.locator('#search'))).size).toBe(COUNT);
  await search('#4');
  expect(await page.locator('#search li').innerText()).toMatch(/^#4 by .*\nThe <b>café<\/b> stall 4 is open$/);
  await search('zeppelin');
  await page.getByText('Nothing is known about that yet.').waitFor();
});

test('a search by number does not show a pending contribution', async () => {
  const token = await agentToken(fleet, person());
  const { body } = await fleet.gateway(token).post('/contributions').send({ body: 'Not reviewed' });
  expect(body.status).toBe('pending');
  await search(`#${body.id}`);
  await page.getByText('Nothing is known about that yet.').waitFor();
});

test('a member reads all of their contributions, past the first 50', async () => {
  await page.getByLabel('Token').fill(await agentToken(fleet, OWNER));
  await page.getByText('Your contributions').click();
  expect((await readToTheEnd(page.locator('#mine'))).size).toBe(COUNT);
});

test('a wrong token is refused in plain words', async () => {
  await page.getByLabel('Token').fill('zaf_“wrong”');
  await page.getByText('Your contributions').click();
  expect(await page.locator('#mine .refused').innerText()).toMatch(/^That sign-in is not valid\./);
});

test('/bonfire token links to the page', async () => {
  const member = person();
  const { text } = await fleet.dm('zao-stock', member).ask(member, '/bonfire token');
  expect(text).toContain('Search and contribute at https://know.example/ ');
});
