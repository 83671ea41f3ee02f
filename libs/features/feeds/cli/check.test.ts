import { FakeSite, rss, TestFleet } from '#testkit';

const site = new FakeSite();
const fleet = new TestFleet();
beforeAll(() => site.start());
afterAll(() => Promise.all([fleet.close(), site.stop()]));

test('fleet feeds check reads an address or a file, with no servers', async () => {
  const feed = rss([
    { title: 'One', link: 'https://news.example/1', pubDate: 'Tue, Jan 12 2027 09:15:00 PST' },
    { title: 'Two' },
  ]);
  const check = (source) =>
    fleet.cli(['feeds', 'check', source, '--json'], { FLEET_HOME: fleet.home, TZ: 'Asia/Tokyo' });
  const [byUrl, byFile, bad] = await Promise.all(
    [site.put('/check', feed), fleet.write('feed.xml', feed), fleet.write('page.html', '<html>')].map(check),
  );

  expect(JSON.parse(byUrl.stdout)).toEqual({
    items: [
      { title: 'One', link: 'https://news.example/1', published: '2027-01-12T17:15:00.000Z' },
      { title: 'Two', link: null, published: null },
    ],
  });
  expect(byFile.stdout).toBe(byUrl.stdout);
  expect(bad).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('page.html: It is not a well-formed'),
  });
});
