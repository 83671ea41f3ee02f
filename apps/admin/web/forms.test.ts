import { agentToken, consolidate, inDays, openPortal, OWNER, person, startFleet, teach, until } from '#testkit';

let fleet, portal, page, group;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': {}, magnetiq: {} } });
  [portal, group] = await Promise.all([openPortal(fleet), fleet.group()]);
  ({ page } = portal);
  await page.setViewportSize({ width: 320, height: 640 });
});
afterAll(() => Promise.all([portal?.close(), fleet.close()]));
afterEach(() => portal.throwOnFault());

const button = (name, within = page) => within.getByRole('button', { name, exact: true });
const card = (words) => page.getByRole('article').filter({ hasText: words });
const dialog = () => page.getByRole('dialog');
const items = async (path) => (await fleet.api.get(`/api/${path}`)).body.items;
const askOwnersBot = async (text) => (await fleet.dm('zao-stock').ask(OWNER, text)).text;
const newLink = async () => /http\S+/.exec(await askOwnersBot('/portal'))[0];

async function draft(words) {
  await fleet.api.put('/api/bots/magnetiq/supervision').send({ supervised: true }).expect(200);
  group.say(person(), `@magnetiq ${words}`);
  const find = async () => (await items('approvals?status=pending')).find(({ body }) => body.includes(words));
  return `/api/approvals/${(await until(find, 'the draft')).id}`;
}

/** Opens the link as a second tab of the same browser would, which replaces the cookie. */
async function signInElsewhere() {
  const code = (await newLink()).split('#code=')[1];
  await page.request.post(`${fleet.adminUrl}/api/session`, { data: { code }, failOnStatusCode: true });
}

describe('an edit conflict keeps the text, and offers a way on', () => {
  async function overrule(changeElsewhere, save = 'Save') {
    await dialog().getByLabel('Text').fill('My own words');
    await changeElsewhere('Their words');
    await button(save).click();
    await dialog().getByRole('note').getByText('Their words').waitFor();
    await button('Replace it with mine').click();
    await dialog().waitFor({ state: 'detached' });
  }

  test('for a draft, also when it has been decided', async () => {
    const path = await draft('first thoughts');
    await portal.visit('/approvals');
    await button('Edit', card('first thoughts')).click();
    await overrule((text) => fleet.api.post(`${path}/edit`).send({ text }).expect(200));
    expect((await fleet.api.get(path)).body.editableText).toBe('My own words');

    await button('Edit', card('My own words')).click();
    await dialog().getByLabel('Text').fill('Too late');
    await fleet.api.post(`${path}/reject`).expect(200);
    await button('Save').click();
    await page.getByText('dealt with elsewhere').waitFor();
    expect(await dialog().getByLabel('Text').inputValue()).toBe('Too late');
  });

  test('for a correction', async () => {
    const message = await group.ask(person(), '@zao-stock when do doors open');
    const { id } = await fleet.turn('when do doors open');
    const [post] = (await fleet.api.get(`/api/turns/${id}`)).body.posts;
    await portal.visit(`/turns/${id}`);
    await button('Correct').click();
    await overrule(async (text) => {
      await fleet.api.post(`/api/posts/${post.id}/correct`).send({ text }).expect(200);
      await fleet.settled();
    }, 'Save the correction');
    await fleet.settled();
    expect(message.text).toBe('My own words');
  });

  test('for an insight', async () => {
    fleet.model.on('structured', '', { verdict: { confidence: 1 } });
    await teach(fleet, group, person(), 'Dogs are welcome');
    await consolidate(fleet);
    const [{ id }] = await items('insights');
    await portal.visit('/insights');
    await button('Edit').click();
    await dialog().getByLabel('Text').fill('');
    await button('Save').click();
    await page.getByText('Text must not be empty.').waitFor();
    await overrule((text) => fleet.api.patch(`/api/insights/${id}`).send({ text }).expect(200));
    expect(await items('insights')).toMatchObject([{ text: 'My own words' }]);
  });

  test('for a persona', async () => {
    await portal.visit('/personas?bot=wavewarz');
    await page.getByRole('textbox', { name: 'Persona' }).fill('My own words');
    await fleet.api.post('/api/bots/wavewarz/personas').send({ text: 'Their words' }).expect(200);
    await button('Save and go live').click();
    await button('Keep my text').click();
    await button('Save and go live').click();
    await page.getByText('Version 3 is live.').waitFor();
    expect((await items('bots/wavewarz/personas'))[0].text).toBe('My own words');
  });
});

describe('a session', () => {
  async function typeTask(title) {
    await portal.visit('/records?table=zao-stock/tasks');
    await button('New task').click();
    await page.getByLabel('Title').fill(title);
  }
  async function saveTask(title) {
    await button('Save').click();
    await page.getByText(new RegExp(`^Saved #\\d+ ${title}`)).waitFor();
  }
  const pasteLink = async () => {
    await page.getByLabel('Sign-in link').fill(await newLink());
    await button('Sign in').click();
  };

  test('goes on after a second sign-in', async () => {
    await typeTask('Sweep');
    await signInElsewhere();
    await saveTask('Sweep');
    expect(await items('records/zao-stock/tasks?q=Sweep')).toHaveLength(1);
  });

  test.each([
    ['in another tab', signInElsewhere],
    ['by a pasted link', pasteLink],
  ])('that has run out keeps what was typed, and is renewed %s', async (how, renew) => {
    await typeTask(`Renew ${how}`);
    await askOwnersBot('/portal signout');
    await page.getByRole('heading', { name: 'Sign in again' }).waitFor();
    expect(await page.locator('body').innerText()).not.toContain('Bearer');
    await renew();
    await page.getByRole('heading', { name: 'Sign in again' }).waitFor({ state: 'detached' });
    await saveTask(`Renew ${how}`);
  });
});

test('the second tap of a double tap reaches nothing, whatever has come under it', async () => {
  await draft('tap me');
  await portal.visit('/approvals');
  await button('Send', card('tap me')).click();
  await page.locator('.just-tapped').waitFor({ state: 'detached' });
  const { x, y } = await button('Send', dialog()).boundingBox();
  // Stops the page's timers, so that the test does not depend on how soon the second tap follows.
  await page.evaluate(() => {
    window.setTimeout = () => 0;
    window.tapped = [];
    addEventListener('click', ({ target }) => window.tapped.push(target.tagName), { capture: true });
  });
  await page.touchscreen.tap(x + 10, y + 10);
  await dialog().waitFor({ state: 'detached' });
  await page.touchscreen.tap(x + 12, y + 12);

  await group.waitFor('tap me');
  expect(await page.evaluate(() => window.tapped)).toEqual(['BUTTON', 'BODY']);
});

test('"Going away?" refuses a deputy who has written only in a group', async () => {
  const dee = person('Dee');
  await group.ask(dee, '@zao-stock hello');
  await portal.visit('/approvals');
  await button('Going away?').click();
  await page.getByLabel('Deputy', { exact: true }).fill(`@${dee.username}`);
  await page.getByLabel('Until').fill(`${inDays(3).slice(0, 10)}T18:00`);
  await button('Hand over').click();
  await page.getByText('No bot can reach Dee').waitFor();
  expect((await fleet.api.get('/api/away')).body.deputyId).toBeNull();
});

test('every tab is in view at 320 px', async () => {
  for (const path of ['/approvals', '/turns', '/knowledge', '/spend']) {
    await portal.visit(path);
    await page.locator('main .tabs').first().waitFor();
    const cutOff = await page.locator('main .tabs label, .bottom-bar .nav-item').evaluateAll((tabs) =>
      tabs.flatMap((tab) => {
        const label = document.createRange();
        label.selectNode([...tab.childNodes].find((node) => node instanceof Text));
        const [line, secondLine] = label.getClientRects();
        return secondLine || line.right > 320 || line.width > tab.clientWidth ? [tab.textContent] : [];
      }),
    );
    expect({ path, cutOff }).toEqual({ path, cutOff: [] });
  }
});

test('the public form explains its errors, and contributes once after a lost answer', async () => {
  const form = await page.context().browser().newPage();
  const submit = async (answer) => {
    await button('Contribute', form).click();
    await form.locator('#contribute output').getByText(answer).waitFor();
  };
  await form.goto(fleet.gatewayUrl);
  await form.getByLabel('Text').fill('a'.repeat(5000));
  await form.getByLabel('Token').fill('wrong');
  await submit(/^That sign-in is not valid\. Get a new token/);
  await form.getByLabel('Token').fill(await agentToken(fleet, person()));
  await submit(/^Text is longer than 4,?096 characters\.$/);

  await form.getByLabel('Text').fill('Doors open at seven');
  await form.route('**/contributions', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await submit('The fleet does not answer');
  await submit('Thanks. It is #');
  expect(await items('contributions')).toHaveLength(1);
});
