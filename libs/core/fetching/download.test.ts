import { gzipSync } from 'node:zlib';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '#config';
import { download, readSource } from '#fetching';
import { FakeSite } from '#testkit';

const trusted = { trusted: true };
const [site, neighbour] = [new FakeSite(), new FakeSite()];
const redirect = (path, location) => site.on(path, ({ response }) => response.writeHead(302, { location }).end());

beforeAll(() => Promise.all([site.start(), neighbour.start()]));
afterAll(() => Promise.all([site.stop(), neighbour.stop()]));

test('a page is downloaded again only when it has changed', async () => {
  const url = site.put('/page', 'one');
  const first = await download(url, trusted);
  expect(await download(url, trusted, first)).toBeUndefined();

  site.put('/page', 'two');
  expect(String((await download(url, trusted, first)).bytes)).toBe('two');
});

test('only the address that the owner gave may be on a private network', async () => {
  const inside = neighbour.put('/inside', 'private');
  const byName = inside.replace('127.0.0.1', 'localhost');
  const mapped = inside.replace('127.0.0.1', '[::ffff:127.0.0.1]');
  for (const url of [inside, byName, mapped]) {
    await expect(download(url)).rejects.toThrow('private network');
    await expect(download(redirect('/away', url), trusted)).rejects.toThrow('private network');
  }
  expect(neighbour.requests).toEqual([]);

  site.put('/new', 'moved');
  expect(await download(redirect('/old', '/new'), trusted)).toMatchObject({ url: `${site.url}/new` });
});

test('a login in the address is sent as a header', async () => {
  const url = site.on('/login', ({ request, response }) => response.end(request.headers.authorization));
  const { bytes } = await download(url.replace('//', '//ada:p%40ss@'), trusted);
  expect(String(bytes)).toBe(`Basic ${btoa('ada:p@ss')}`);
});

test('size, time and redirects are limited', async () => {
  const packed = site.on('/packed', ({ response }) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(2 ** 21))),
  );
  const stalled = site.on('/stalled', ({ response }) => response.write('<rss>'));

  await expect(download(packed, { ...trusted, maxMib: 1 })).rejects.toThrow('larger than 1 MiB');
  await expect(download(stalled, { ...trusted, timeoutMs: 100 })).rejects.toThrow('longer than 0.1 s');
  await expect(download(redirect('/loop', '/loop'), trusted)).rejects.toThrow('more than 5 times');
});

test('a refusal carries the wait that the server asked for', async () => {
  const url = site.on('/busy', ({ json }) => json(429, {}, { 'retry-after': '90' }));
  await expect(download(url, trusted)).rejects.toMatchObject({
    message: 'The server answered 429.',
    retryAfterMs: 90_000,
  });
});

test('a file is read only where a file was asked for', async () => {
  const path = join(PACKAGE_ROOT, 'LICENSE');
  expect(String((await readSource(path)).bytes)).toContain('MIT');
  await expect(readSource(`${path}.missing`)).rejects.toThrow('no such file');
  await expect(download(path, trusted)).rejects.toThrow('not an http');
  await expect(download(redirect('/file', `file://${path}`), trusted)).rejects.toThrow('not an http');
});
