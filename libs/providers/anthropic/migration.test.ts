// 0.1.0 stored prompts and answers in Anthropic's shapes. These tests write such rows, and then run the migration.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT, SERVICES } from '#config';
import { changeSchema, newId } from '#db';
import { OWNER, searched, TestFleet, text, until } from '#testkit';
import { readAnswer } from './answer.js';
import { toAnthropic } from './blocks.js';

const MIGRATION = join(PACKAGE_ROOT, 'prisma/migrations/20270104172000_provider_neutral_messages/migration.sql');

const PHOTO = { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: '/9j/4AAQ' } };
const OLD_PROMPT = {
  system: [{ ...text('You are brief.'), cache_control: { type: 'ephemeral' } }, text('Today is Monday.')],
  messages: [
    { role: 'user', content: 'An earlier question' },
    { role: 'assistant', content: 'An earlier answer' },
    { role: 'user', content: [PHOTO, text('What is on the poster?')] },
  ],
};
const USAGE = {
  input_tokens: 100,
  output_tokens: 50,
  cache_read_input_tokens: 2000,
  cache_creation_input_tokens: 1000,
  cache_creation: { ephemeral_1h_input_tokens: 400, ephemeral_5m_input_tokens: 600 },
  server_tool_use: null,
};
const oldAnswer = (stop_reason, content, usage = USAGE) => ({
  id: 'msg_1',
  type: 'message',
  content,
  stop_reason,
  usage,
});
const TOOL_CALL = oldAnswer('tool_use', [
  { type: 'thinking', thinking: 'I should look.', signature: 'c2lnbmVk' },
  { type: 'redacted_thinking', data: 'aGlkZGVu' },
  { ...text('Let me look.'), citations: null },
  { type: 'tool_use', id: 'toolu_old', name: 'look', input: { what: null, where: [] }, caller: { type: 'direct' } },
]);
const OTHER_ANSWERS = Object.entries({
  'searches and citations': oldAnswer(
    'end_turn',
    searched(
      { 'https://a.example/': 'A', 'https://b.example/': 'B' },
      { ...text('Cited.'), citations: [{ type: 'char_location' }, { url: 'https://b.example/', title: null }] },
    ),
    { ...USAGE, server_tool_use: { web_search_requests: 1 } },
  ),
  'a failed search and an empty one': oldAnswer('pause_turn', [
    { type: 'web_search_tool_result', tool_use_id: 's1', content: { error_code: 'unavailable' } },
    { type: 'web_search_tool_result', tool_use_id: 's2', content: [] },
  ]),
  'no content': oldAnswer('refusal', [], { input_tokens: 1, output_tokens: 0, cache_read_input_tokens: null }),
  'a cut-off text': oldAnswer('max_tokens', [text('And then')]),
  'a full context': oldAnswer('model_context_window_exceeded', []),
  'a failed schema': oldAnswer('schema_enforcement_failed', [text('{')]),
});

const fleet = new TestFleet();
const waitingAt = (queue) => until(() => fleet.db.work.findFirst({ where: { queue, turnId: { not: null } } }));

function storeAnswer(key, response, turnId) {
  const call = { bot: 'caller', purpose: 'reply', model: 'claude-sonnet-5-6', day: '2027-01-04', status: 'settled' };
  const money = { hold: 1, estimate: 1, cost: 1, usage: response.usage, expiresAt: new Date() };
  return fleet.db.modelCall.create({ data: { id: newId(), key, turnId, response, ...call, ...money } });
}

beforeAll(async () => {
  const bot = { persona: 'You are brief.' };
  await fleet.prepare({ bots: { writer: bot, caller: bot } });
  const [responder] = await Promise.all([
    fleet.up(['responder']),
    fleet.up(SERVICES.filter((service) => service !== 'responder' && service !== 'guardrail')),
  ]);

  fleet.model.next('reply', 'the poster', 'A rude draft.');
  fleet.dm('writer').say(OWNER, 'What is on the poster?');
  const { id, message } = await waitingAt('draft');
  const generation = { ...message.generation, ...OLD_PROMPT };
  await fleet.db.work.update({ where: { id }, data: { message: { ...message, generation } } });
  const kept = [{ generation }, { system: [PHOTO], empty: {}, none: null }];
  await fleet.db.receipt.create({ data: { key: 'kept by a skill', answer: { kept } } });
  await responder.stop();

  fleet.dm('caller').say(OWNER, 'Please look it up');
  const { turnId } = await waitingAt('request.responder');
  await storeAnswer(`${turnId}/caller/reply/0`, TOOL_CALL, turnId);
  for (const [key, answer] of OTHER_ANSWERS) await storeAnswer(key, answer);

  await changeSchema(fleet.env.DATABASE_URL, (client) => client.query(readFileSync(MIGRATION, 'utf8')));
  fleet.model.on('tone', 'A rude draft.', { verdict: { score: 1, reason: 'It is rude.' } });
  fleet.model.on('reply', 'A rude draft.', 'A kind draft.');
  fleet.model.on('reply', 'toolu_old', 'I found nothing.');
  await fleet.up(['responder', 'guardrail']);
}, 120_000);
afterAll(() => fleet.close());

test('a draft that waited at the guardrail is judged, and rewritten from the same prompt', async () => {
  await fleet.turn('the poster');
  expect(fleet.dm('writer').texts).toEqual(['A kind draft.']);
  const [{ body }] = fleet.model.about('A rude draft.', 'reply');
  expect({ system: body.system, messages: body.messages.slice(0, -2) }).toEqual(OLD_PROMPT);
});

test('a stored answer is not paid for again, and its thinking and tool call go back as they came', async () => {
  await fleet.turn('look it up');
  expect(fleet.dm('caller').texts).toEqual(['I found nothing.']);
  const requests = fleet.model.about('look it up', 'reply');
  expect(requests.map(({ body }) => body.messages.at(-2))).toEqual([{ role: 'assistant', content: TOOL_CALL.content }]);
});

test.each(OTHER_ANSWERS)('an answer with %s becomes what a new one would be, and loses no block', async (key, old) => {
  const { response, usage } = await fleet.db.modelCall.findFirst({ where: { key } });
  expect(response).toEqual(readAnswer(old));
  expect(usage).toEqual(response.usage);
  expect(response.content.map(toAnthropic)).toEqual(old.content);
});

test('a generation that a skill kept is converted too, and nothing around it changes', async () => {
  const [{ generation }, other] = (await fleet.db.receipt.findUnique({ where: { key: 'kept by a skill' } })).answer
    .kept;
  expect(generation.system[0]).toEqual({ type: 'text', text: 'You are brief.', cache: true });
  expect(generation.messages[2].content[0]).toEqual({ type: 'image', mediaType: 'image/jpeg', base64: '/9j/4AAQ' });
  expect(other).toEqual({ system: [PHOTO], empty: {}, none: null });
});
