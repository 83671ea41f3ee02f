import { agentToken, FakeSite, FakeUpstash, OWNER, person, TestFleet, until } from '#testkit';

const [fleet, site, upstash] = [new TestFleet(), new FakeSite(), new FakeUpstash()];
const nested = (open, close, levels = 10_000) => open.repeat(levels) + '1' + close.repeat(levels);
const DEEP_JSON = nested('{"a":', '}');
const rss = (body) => `<rss version="2.0"><channel><title>Big</title>${body}</channel></rss>`;
const jsonFeed = (count) => `{"version":"https://jsonfeed.org/version/1.1","items":[${'{"id":"1"},'.repeat(count)}{}]}`;
const calendar = (lines) =>
  `BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nDTSTART:20270110T100000Z\n${lines}\nEND:VEVENT\nEND:VCALENDAR\n`;

beforeAll(async () => {
  await Promise.all([site.start(), upstash.start()]);
  const env = { ...upstash.env, NODE_OPTIONS: '--max-old-space-size=300' };
  await (await fleet.prepare({ env })).up();
});
afterAll(() => fleet.close().then(() => Promise.all([site.stop(), upstash.stop()])));

test('feeds with too many parts or levels are refused, and the fleet goes on', async () => {
  const feeds = [
    [jsonFeed(300_000), 'more than 300,000 values'],
    [jsonFeed(10_001), 'more than 10,000 items'],
    [rss('<item><title>t</title></item>'.repeat(300_000)), 'more than 300,000 elements'],
    [rss(nested('<a>', '</a>')), 'more than 100 levels'],
    [DEEP_JSON, 'more than 64 levels'],
    [rss(`<item><description><![CDATA[${nested('<div>', '</div>')}]]></description></item>`), 'It was read'],
  ];
  for (const [index, [body]] of feeds.entries())
    await fleet.api
      .post('/api/feeds')
      .send({ url: site.put(`/${index}`, body) })
      .expect(200);

  for (const [index, [, reason]] of feeds.entries()) {
    const where = { url: `${site.url}/${index}`, OR: [{ readAt: { not: null } }, { error: { not: null } }] };
    const { error } = await until(() => fleet.db.feed.findFirst({ where }), 'the feed to be read', 50_000);
    expect(error ?? 'It was read').toContain(reason);
  }
  expect((await fleet.dm('zao-stock').ask(OWNER, '/help')).text).toContain('/');
}, 120_000);

test('eight feeds of the largest size fit the heap in one round', async () => {
  const item = (_, id) => `<item><guid>${id}</guid><description>€${'word '.repeat(250)}</description></item>`;
  const body = Buffer.from(rss(Array.from({ length: 10_000 }, item).join('')));
  const urls = [1, 2, 3, 4, 5, 6, 7, 8].map((number) => site.put(`/large-${number}`, body));
  fleet.write('rss-feeds.yaml', JSON.stringify(urls));
  await fleet.api.post('/api/feeds/polls');

  const where = { url: { in: urls }, readAt: { not: null } };
  const [running] = fleet.processes;
  await until(async () => !running.isRunning || (await fleet.db.feed.count({ where })) === 8, 'all eight', 170_000);
  expect(running.isRunning).toBe(true);
}, 180_000);

test.each([
  ['deep', DEEP_JSON, 'more than 64 levels'],
  ['wide', `{"a":[${'1,'.repeat(20_000)}1]}`, 'more than 10,000 values'],
])('%s JSON gets a 400 from the admin API, the gateway and MCP', async (_, body, reason) => {
  const gateway = fleet.gateway(await agentToken(fleet, person()));
  for (const request of [fleet.api.post('/api/contributions'), gateway.post('/contributions'), gateway.post('/mcp')]) {
    const { status, body: answer } = await request.type('json').send(body);
    expect([status, answer.error.message]).toEqual([400, expect.stringContaining(reason)]);
  }
});

test('deep JSON gets a 400 from the webhook', async () => {
  const hooked = await new TestFleet().prepare({ bots: {} });
  try {
    await hooked.up(['telegram-ingress'], { TELEGRAM_WEBHOOK_URL: hooked.adminUrl, WEBHOOK_PORT: hooked.env.PORT });
    const { status, text } = await hooked.api.post('/telegram/zoe').type('json').send(DEEP_JSON);
    expect([status, text]).toEqual([400, expect.stringContaining('more than 64 levels')]);
  } finally {
    await hooked.close();
  }
});

test("a deep item in the website's queue is set aside", async () => {
  upstash.push(DEEP_JSON);
  const { problem } = await until(() => fleet.db.websiteItem.findFirst(), 'the item to be taken', 30_000);
  expect(problem).toContain('more than 64 levels');
});

test.each([
  ['import magnets', 'commas.csv', () => `name,notes\na${','.repeat(4e6)}`, 'more than 2,000,000 cells'],
  ['import magnets', 'wide.csv', () => `name,notes\na${',b'.repeat(1e6)}`, 'more than 1000 columns'],
  ['import magnets', 'wide.json', () => `[${'{},'.repeat(5e6)}{}]`, 'more than 1,000,000 values'],
  ['import insights', 'deep.jsonl', () => DEEP_JSON, 'more than 64 levels'],
  ['import feeds', 'deep.opml', () => `<opml>${nested('<outline>', '</outline>')}</opml>`, 'more than 100 levels'],
  ['import feeds', 'long.opml', () => `<opml><x>${'a '.repeat(2e7)}</x></opml>`, 'larger than 4 MiB'],
  ['calendar check', 'lines.ics', () => calendar('\n'.repeat(15e6)), 'more than 1,000,000 lines'],
  ['calendar check', 'rules.ics', () => calendar('RRULE:FREQ=HOURLY\n'.repeat(1e5)), 'more than 20 rules'],
  ['calendar check', 'dates.ics', () => calendar(`RDATE:${'20270111,'.repeat(9e5)}`), 'more than 20,000 dates'],
])('fleet %s refuses %s', async (command, name, content, reason) => {
  const { stdout, stderr } = await fleet.cli([...command.split(' '), fleet.write(name, content())]);
  expect(stdout + stderr).toContain(reason);
});
