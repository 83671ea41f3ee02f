import { FakeGitHub, openPortal, OWNER, searched, startFleet } from '#testkit';

const SOURCE = 'https://source.example/a_(b)';
const github = new FakeGitHub();
let fleet, portal, page;
beforeAll(async () => {
  await github.start();
  const { name } = github.createRepo('zao/notes');
  fleet = await startFleet({ bots: { research: {} }, env: { ...github.env, RESEARCH_REPO: name } });
  fleet.model.on('structured', 'research library', { verdict: { matches: [] } });
  fleet.model.on('reply', 'Write a digest', 'It works.');
  portal = await openPortal(fleet);
  ({ page } = portal);
});
afterAll(() => Promise.all([portal?.close(), fleet.close(), github.close()]));
afterEach(() => portal.throwOnFault());

test('a report shows its cost, and is rendered with its links', async () => {
  const report = `# Venues\n\n## Findings\n\n**Barns** &amp; [fields](${SOURCE}).\n\n| Place | Seats |\n|---|---|\n| Barn | 80 |\n\n3. Third`;
  fleet.model.on('reply', 'web_search', () => ({ content: searched({ [SOURCE]: 'A source' }, report) }));
  const group = await fleet.group();
  group.say(OWNER, '/research Venues');
  await group.waitFor('is ready');
  const [{ id, costUsd }] = (await fleet.api.get('/api/research')).body.items;
  const { _sum: booked } = await fleet.db.modelCall.aggregate({
    where: { key: { startsWith: `research/${id}` } },
    _sum: { cost: true },
  });
  expect(costUsd).toBeGreaterThan(0);
  expect(costUsd).toBeCloseTo(Number(booked.cost) / 1e6, 6);

  await portal.visit('/research');
  await page.getByRole('link', { name: 'Read it' }).click();
  await page.getByRole('heading', { name: 'Findings' }).waitFor();
  expect(Number(/cost \$([\d.]+)/.exec(await page.getByRole('article').innerText())[1])).toBeCloseTo(costUsd, 2);
  expect(await page.locator('.markdown p').first().innerText()).toBe('Barns & fields.');
  expect(await page.getByRole('cell').allInnerTexts()).toContain('80');
  expect(await page.locator('.markdown ol').first().getAttribute('start')).toBe('3');
  expect(await page.getByRole('link', { name: 'fields' }).getAttribute('href')).toBe(SOURCE);
});

test("a report's HTML stays text, it loads nothing, and only web addresses are links", async () => {
  const report = `# Odd\n\n<script>document.title = 1</script>\n\n<img src=x> [run](javascript:void(0)) [here](/api/spend) ![chart](${SOURCE}) Cited [1]\n\n## Sources\n\n1. A source <${SOURCE}>\n`;
  const run = { bot: 'research', chatId: 1, topic: 0, subject: 'Odd', askerName: 'Ada', status: 'done', report };
  const { id } = await fleet.db.researchRun.create({ data: { ...run, id: crypto.randomUUID() } });

  await portal.visit(`/research/${id}`);
  await page.getByText('<script>document.title = 1</script>').waitFor();
  expect(await page.locator('.markdown :is(img, script)').count()).toBe(0);
  const links = await page
    .locator('.markdown a')
    .evaluateAll((all) => all.map((link) => [link.textContent, link.href]));
  expect(links).toEqual([
    ['chart', SOURCE],
    ['[1]', SOURCE],
    [SOURCE, SOURCE],
  ]);
  await fleet.db.researchRun.delete({ where: { id } });
});
