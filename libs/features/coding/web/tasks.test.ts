import { openPortal, startFleet } from '#testkit';

let fleet, portal, page;
beforeAll(async () => {
  fleet = await startFleet();
  portal = await openPortal(fleet);
  ({ page } = portal);
});
afterAll(() => Promise.all([portal?.close(), fleet.close()]));
afterEach(() => portal.throwOnFault());

/** A task with an open pull request, and one pushed run for each result. */
function pushed(title, ...results) {
  const run = { request: title, requesterId: '1', requesterName: 'Ada', isPrivate: false, status: 'shipped', note: '' };
  const runs = results.map((result, index) => ({ ...run, ...result, id: `${index}${crypto.randomUUID().slice(1)}` }));
  const task = { bot: 'zao-devz', chatId: 1, topic: 0, repo: 'zao/site', title, branch: title, prState: 'open' };
  return fleet.db.codingTask.create({ data: { ...task, runs: { create: runs } } });
}

async function badgesOf({ id }) {
  await portal.visit(`/tasks/${id}`);
  await page.getByText('Run 1').waitFor();
  return page.locator('main .badge').evaluateAll((all) => all.map((badge) => [badge.textContent, badge.classList[1]]));
}

const [OPEN, FAILED, SHIPPED] = [
  ['Open', 'tone-warn'],
  ['Tests failed', 'tone-bad'],
  ['Shipped', 'tone-good'],
];

test('a task whose tests failed says so, and is not a green "Shipped"', async () => {
  expect(await badgesOf(await pushed('broken', { testsPassed: false }))).toEqual([OPEN, FAILED, FAILED]);
  await portal.visit('/tasks');
  await page.getByRole('link', { name: 'broken' }).getByText('Tests failed').waitFor();
});

test('a later run that passes clears the task, and the failed run keeps its label', async () => {
  const task = await pushed('mended', { testsPassed: false }, { testsPassed: true });
  expect(await badgesOf(task)).toEqual([OPEN, FAILED, SHIPPED]);
});

test('work that was cut short is unfinished', async () => {
  const badges = await badgesOf(await pushed('half', { stoppedBy: 'It ran out of time.' }));
  expect(badges.map(([label]) => label)).toEqual(['Open', 'Unfinished', 'Unfinished']);
});
