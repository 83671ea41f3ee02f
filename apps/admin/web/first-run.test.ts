import { openPortal, startFleet } from '#testkit';

let fleet;
let portal;
let page;
let landedAt;

async function signIn() {
  portal = await openPortal(fleet, 'desktop');
  ({ page } = portal);
  landedAt = page.url();
}
beforeAll(async () => {
  fleet = await startFleet({
    bots: {},
    env: { ANTHROPIC_API_KEY: undefined, OWNER_USER_ID: undefined },
    files: { 'bots/heron/persona.md': 'A heron.', 'bots/heron/triggers.yaml': 'chat: everyone' },
  });
  await signIn();
});
beforeEach(() => portal.visit(''));
afterAll(() => Promise.all([portal?.close(), fleet.close()]));
afterEach(() => portal.throwOnFault());

const shown = (text) => page.getByText(text).first().innerText();

test('the front page says what is not set up, and which bot did not load', async () => {
  const [, claim] = /(\/claim \w+)/.exec(fleet.output);

  expect(await shown(/ of 4 done/)).toBe('0 of 4 done');
  expect(await page.locator('.checklist').innerText()).toContain(claim);
  expect(await page.getByRole('alert').innerText()).toMatch(/heron did not start.*triggers\.yaml: chat/);
  expect(landedAt).not.toContain('code=');
});

test('empty pages point to the playground, which works with no keys, from the keyboard', async () => {
  const advice = { Approvals: /Decide in either place/, Activity: /try the playground/, Spend: /in the playground/ };
  for (const [name, words] of Object.entries(advice)) {
    await page.getByRole('link', { name, exact: true }).click();
    await page.getByRole('heading', { name, level: 1 }).waitFor();
    expect(await page.locator('.empty').innerText()).toMatch(words);
  }

  await portal.visit('/playground?bot=zao-stock');
  const box = page.getByRole('textbox', { name: 'Message' });
  for (const text of ['/help', 'hello?']) {
    await box.fill(text);
    await box.press('Enter');
  }

  expect(await shown(/record edits/)).toMatch(/are real/);
  expect(await shown(/ANTHROPIC_API_KEY/)).toMatch(/Commands still work/);
  expect(await page.getByRole('log').innerText()).toContain('/pause');
});

test('the theme follows the system until one is chosen', async () => {
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await paper()).not.toBe(light);

  await page.getByRole('radio', { name: 'Light' }).check();
  await page.reload();
  expect(await paper()).toBe(light);
});

test('signing out ends the session, and a bad link says so', async () => {
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in', exact: true }).waitFor();
  await portal.visit('#code=made-up');

  expect(await page.getByRole('note').innerText()).toMatch(/expired or been used/);

  // Each start prints a new link.
  portal.throwOnFault();
  await Promise.all([portal.close(), fleet.restart()]);
  await signIn();
});
