import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:tls';
import { connect } from 'node:net';
import { promisify } from 'node:util';
import { SERVICES, Settings } from '#config';
import { openConnection, proxyEnv, proxyFor, useProxies } from '#fetching';
import { Dovecot, FakeComposio, FakeProxy, FakeSite, makeCertificate, OWNER, rss, TestFleet, until } from '#testkit';

const [proxy, site, neighbour] = [new FakeProxy(), new FakeSite(), new FakeSite()];
const [dovecot, composio, fleet] = [new Dovecot(), new FakeComposio(), new TestFleet()];
const hostOf = (url) => new URL(url).host;
const check = (url, env) => fleet.cli(['feeds', 'check', url], env);
const use = (env) => useProxies(new Settings({ FLEET_HOME: `${fleet.home}/absent`, ...env }));
let front, egress;

/** Telegram over HTTPS. */
async function startFront({ cert, key }) {
  const server = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, (client) => {
    const onward = connect(Number(new URL(fleet.telegram.url).port), '127.0.0.1').on('error', () => client.destroy());
    client
      .on('error', () => undefined)
      .on('close', () => onward.destroy())
      .pipe(onward)
      .pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

beforeAll(async () => {
  await Promise.all([proxy, site, neighbour, dovecot, composio].map((server) => server.start()));
  await fleet.prepare({
    bots: { zoe: {} },
    env: { ...dovecot.env, ...composio.env },
    files: { '.env': `HTTP_PROXY=${proxy.url}\nhttps_proxy=${proxy.url}\n` },
  });
  const certificate = makeCertificate(fleet.home);
  front = await startFront(certificate);
  fleet.env.TELEGRAM_API_ROOT = `https://127.0.0.1:${front.address().port}`;
  fleet.env.NODE_EXTRA_CA_CERTS = certificate.ca;
  await fleet.up(SERVICES.filter((service) => service !== 'telegram-egress'));
  egress = await fleet.up(['telegram-egress']);
});
beforeEach(() => (proxy.refusal = undefined));
afterAll(async () => {
  await fleet.close();
  front.close();
  await Promise.all([proxy, site, neighbour, dovecot, composio].map((server) => server.stop()));
});

test('Telegram, the model, feeds and both mailboxes are reached through the proxy', async () => {
  await fleet.dm('zoe').ask(OWNER, 'How are things?');
  await fleet.api.post('/api/feeds').send({ url: site.put('/feed', rss([])) });
  await fleet.api.post('/api/feeds/polls');

  const services = [fleet.env.TELEGRAM_API_ROOT, fleet.model.url, site.url, composio.url].map(hostOf);
  const wanted = [...services, `127.0.0.1:${dovecot.env.IMAP_PORT}`];
  await until(() => wanted.every((host) => proxy.asked.includes(host)), 'every service to be asked for');
  expect(fleet.output).not.toContain('proxy-password');
});

test('a post for which the proxy refused a tunnel is sent later, once', async () => {
  const [owner, strict] = [fleet.dm('zoe'), await new FakeProxy().start()];
  await fleet.settled();
  const before = owner.texts.length;
  strict.refusal = 403;
  await egress.stop();
  egress = await fleet.up(['telegram-egress'], { https_proxy: strict.url });
  owner.say(OWNER, '/help');
  await until(() => fleet.db.work.count({ where: { error: { contains: 'Telegram does not answer' } } }), 'a refusal');
  strict.refusal = undefined;
  await fleet.turn('/help');
  expect(owner.texts).toHaveLength(before + 1);

  await egress.stop();
  [egress] = await Promise.all([fleet.up(['telegram-egress']), strict.stop()]);
});

test('NO_PROXY exempts a host, and a refusal names the proxy', async () => {
  const url = site.put('/direct', rss([]));
  proxy.refusal = 407;
  expect((await check(url)).stderr).toContain('Proxy Authentication Required');
  expect((await check(fleet.env.TELEGRAM_API_ROOT)).stderr).toContain('no connection through the proxy');
  expect(await check(url, { NO_PROXY: 'example.org, 127.0.0.1' })).toMatchObject({ code: 0 });
});

test.each(['127.0.0.1', 'localhost', '[::ffff:127.0.0.1]'])(
  'the proxy is not asked for a redirect to %s',
  async (host) => {
    const location = neighbour.put('/inside', rss([])).replace('127.0.0.1', host);
    const url = site.on('/moved', ({ response }) => response.writeHead(302, { location }).end());
    expect((await check(url)).stderr).toContain('It leads to a private network.');
    expect(proxy.asked.filter((asked) => asked.endsWith(`:${new URL(neighbour.url).port}`))).toEqual([]);
  },
);

test('a proxy setting that cannot be used is named, without its value', async () => {
  const { code, stdout } = await fleet.cli(['doctor'], { HTTP_PROXY: 'ftp://user:hidden@127.0.0.1' });
  expect([code, stdout]).toEqual([1, expect.stringContaining('HTTP_PROXY')]);
  expect(stdout).not.toContain('hidden');
});

test('a plain connection goes through a tunnel', async () => {
  await use({ HTTPS_PROXY: proxy.url });
  const port = Number(dovecot.env.IMAP_PORT);
  const socket = await openConnection('localhost', port);
  expect(String(await once(socket, 'data'))).toContain('* OK');
  socket.destroy();
  expect(proxy.asked).toContain(`localhost:${port}`);
});

test('git is given the proxy, whichever case names it', async () => {
  await use({ HTTP_PROXY: proxy.url });
  const [env, before] = [{ PATH: process.env.PATH, ...proxyEnv() }, proxy.asked.length];
  await expect(promisify(execFile)('git', ['ls-remote', `${site.url}/absent.git`], { env })).rejects.toThrow(
    'not found',
  );
  expect(proxy.asked.slice(before)).toContain(hostOf(site.url));
});

test.each([
  ['*', 'https://a.example', false],
  ['example.org', 'https://api.example.org', false],
  ['.Example.org', 'https://example.org', false],
  ['*.example.org', 'https://api.example.org', false],
  ['example.org', 'https://badexample.org', true],
  ['example.org:443', 'https://example.org', false],
  ['example.org:8443', 'https://example.org', true],
  ['10.0.0.0/8,::1', 'https://10.2.3.4', false],
  ['10.0.0.0/8,::1', 'https://[::1]:3000', false],
  ['10.0.0.0/8,', 'https://11.2.3.4', true],
])('with no_proxy=%s, %s uses the proxy: %s', async (no_proxy, address, isProxied) => {
  await use({ HTTPS_PROXY: '127.0.0.1:3128', no_proxy });
  expect(proxyFor(address)).toBe(isProxied ? 'http://127.0.0.1:3128' : undefined);
});
