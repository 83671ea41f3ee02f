import { OWNER, person, startFleet, toolUse } from '#testkit';

let fleet;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': {}, wavewarz: {} } });
});
afterAll(() => fleet.close());

test('a mention is screened, answered, judged and traced', async () => {
  const group = await fleet.group();
  const reply = await group.ask(person('Priya'), '@zao-stock when is load-in?');

  expect(reply.text).toBe('You said: when is load-in?');
  expect(fleet.model.about('when is load-in?').map(({ kind, body }) => [kind, body.model])).toEqual([
    ['pre-screen', 'claude-haiku-5-5'],
    ['reply', 'claude-sonnet-5-6'],
    ['tone', 'claude-haiku-5-5'],
  ]);
  const turn = await fleet.turn('when is load-in?');
  expect(turn.outcome).toBe('answered');
  expect(turn.trace.map(({ stage, verdict }) => `${stage}: ${verdict}`)).toEqual([
    'classifier: allowed',
    'responder: drafted',
    'guardrail: passed',
    'egress: sent',
  ]);
});

test('an escalation mentions the owner', async () => {
  const group = await fleet.group();
  fleet.model.next('reply', 'buy a generator', toolUse('escalate', { topic: 'money' }), 'Passed on.');
  const reply = await group.ask(person(), '@zao-stock can we buy a generator?');

  expect(reply.text).toBe('Passed on.\n\ncc the owner');
  expect(reply.entities).toEqual([{ type: 'text_link', url: `tg://user?id=${OWNER.id}`, offset: 12, length: 12 }]);
});

test('a booking is handed to WaveWarZ', async () => {
  const group = await fleet.group();
  fleet.model.next('reply', 'book my band', toolUse('escalate', { topic: 'booking' }));
  const reply = await group.ask(person(), '@zao-stock can you book my band?');

  expect(reply.bot.name).toBe('wavewarz');
});
