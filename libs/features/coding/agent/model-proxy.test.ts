import request from 'supertest';
import { Settings } from '#config';
import { Providers } from '#models';
import { AnthropicProvider } from '#providers/anthropic';
import { FakeAnthropic, until } from '#testkit';
import { Meter } from './meter.js';
import { ModelProxy } from './model-proxy.js';

// Any program in the sandbox can call the proxy, and not only the Agent SDK.
const model = new FakeAnthropic();
beforeAll(() => model.start());
afterAll(() => model.stop());

const said = (content) => [{ role: 'user', content }];

function arrange(budget = 5_000_000, apiKey = model.apiKey) {
  const settings = new Settings({
    FLEET_HOME: '/nonexistent',
    ANTHROPIC_API_KEY: apiKey,
    ANTHROPIC_BASE_URL: model.url,
  });
  const provider = new AnthropicProvider(settings);
  const meter = new Meter(new Providers(settings, [provider]), budget, async () => undefined);
  const halts = [];
  const { server } = new ModelProxy({
    provider,
    meter,
    signal: new AbortController().signal,
    halt: (r) => halts.push(r),
  });
  const call = (fields, path = '/v1/messages') =>
    request(server)
      .post(path)
      .send({ model: 'claude-opus-5-6', max_tokens: 1000, messages: said('hello'), ...fields });
  return { meter, halts, call };
}

test.each([false, true])('a call is passed on with the key, and counted exactly (stream: %s)', async (stream) => {
  const { meter, call } = arrange();
  model.next('reply', 'hello', { content: [], usage: { input_tokens: 100, output_tokens: 50 } });
  await call({ stream }).expect(200);
  expect(meter.spent).toBe(100 * 4 + 50 * 20);
});

test.each([
  ['a server tool', { tools: [{ type: 'web_search_20250305', name: 'web_search' }] }],
  ['an MCP server', { mcp_servers: [] }],
  ['a linked document', { messages: said([{ type: 'document', source: { type: 'url', url: 'http://127.0.0.1/a' } }]) }],
  ['a stored file', { messages: said([{ type: 'image', source: { type: 'file', file_id: 'file_1' } }]) }],
  ['a dearer region', { inference_geo: 'us' }],
  ['a conversation stored with the service', { thread: { type: 'continue' } }],
  [
    'text that poses as an image',
    { messages: said([{ type: 'tool_use', input: { type: 'image', a: 'a'.repeat(2e6) } }]) },
  ],
  ['a dearer speed', { speed: 'fast' }],
  ['a model with no price', { model: 'claude-unknown' }],
  ['an answer that might not fit the budget', { max_tokens: 300_000 }],
  ['another route', {}, '/v1/messages/batches'],
])('%s is refused', async (_, fields, path = '/v1/messages') => {
  const calls = model.requests.length;
  expect((await arrange().call(fields, path)).clientError).toBe(true);
  expect(model.requests).toHaveLength(calls);
});

test('a long conversation may go on, but a new one of its length is priced in full', async () => {
  const { call, halts } = arrange(550_000);
  model.on('reply', 'aaaa', 'Yes?');
  const opening = said('a'.repeat(100_000));
  await call({ messages: opening }).expect(200);
  await call({ messages: [...opening, { role: 'assistant', content: 'Yes?' }, ...said('go on')] }).expect(200);
  await call({ messages: said('b'.repeat(101_000)) }).expect(400);
  expect(halts).toEqual([expect.stringContaining('The budget ran out')]);
});

test('a refused call is free, and one that was cut off is booked at its worst case', async () => {
  const { meter, call } = arrange();
  model.next('reply', 'hello', { error: { status: 529 } }, { drop: true });
  await call().expect(529);
  expect(meter.spent).toBe(0);
  await call().expect(502);
  expect(meter.spent).toBeGreaterThan(1000 * 20);
});

test.each([
  ['a stream that ends early', { breakStream: 'end' }],
  ['a stream that is cut', { breakStream: 'cut' }],
  ['an error in mid-stream', { breakStream: 'error' }],
  ["a gateway's timeout", { error: { status: 504 } }],
])('%s is booked at no less than its bill, and the third ends the run', async (about, fault) => {
  const { meter, halts, call } = arrange();
  const before = model.bill;
  model.on('reply', about, { ...fault, usage: { output_tokens: 1000 } });
  for (let n = 0; n < 3; n++) {
    expect(halts).toEqual([]);
    await call({ stream: true, messages: said(about) }).catch(() => undefined);
    await until(() => meter.spent >= (n + 1) * 20_000);
  }
  expect(meter.spent / 1e6).toBeGreaterThanOrEqual(model.bill - before);
  expect(halts).toEqual([expect.stringContaining('lost 3 times')]);
});

test('a write to the one-hour cache is held at its own price', async () => {
  const cached = (ttl) =>
    said([{ type: 'text', text: 'c'.repeat(100_000), cache_control: { type: 'ephemeral', ttl } }]);
  model.on('reply', 'cccc', 'Yes?');
  const statusOf = async (ttl) => (await arrange(600_000).call({ messages: cached(ttl) })).status;
  expect([await statusOf('5m'), await statusOf('1h')]).toEqual([200, 400]);
});

test('a PDF, whose size says nothing of its cost, is not passed on', async () => {
  const pdf = { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: 'JVBERi0x' } };
  await arrange()
    .call({ messages: said([pdf]) })
    .expect(200);
  expect(model.requests.at(-1).last).toContain('A PDF cannot be shown');
});

test('a bad key ends the run at once, and names the setting', async () => {
  const { halts, call } = arrange(5_000_000, 'made-up-wrong-key');
  await call().expect(401);
  expect(halts).toEqual([expect.stringContaining('ANTHROPIC_API_KEY')]);
});
