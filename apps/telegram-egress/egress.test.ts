import { OWNER, person, startFleet, until } from '#testkit';
import { MINUTE_MS } from '#time';

const UPGRADING = -4_555_001;

let fleet;
beforeAll(async () => {
  fleet = await startFleet({
    bots: { heron: { persona: 'You are Heron.', env: { ALLOWED_GROUPS: String(UPGRADING) } }, zoe: {} },
  });
  fleet.dm('heron');
});
afterAll(() => fleet.close());

const newGroup = (options) => fleet.group({ bots: ['heron'], ...options });
const sendsTo = (chat) =>
  fleet.telegram.calls.filter(({ method, params }) => method === 'sendMessage' && params.chat_id === chat.id);

test("a model's stray marks arrive intact, and refused markup goes once more as plain text", async () => {
  const group = await newGroup();
  fleet.model.next('reply', 'markup', 'Set door_code, then work out 3 * 4', 'This is **bold**.');
  expect((await group.ask(OWNER, '@heron markup')).text).toBe('Set door_code, then work out 3 * 4');
  fleet.telegram.failNext('sendMessage', group, { code: 400, description: "Bad Request: can't parse entities: no" });
  expect(await group.ask(OWNER, '@heron markup again')).toMatchObject({ text: 'This is bold.', entities: [] });
});

test('a long reply is split in order, and a 429 between its parts silences the chat and repeats nothing', async () => {
  const group = await newGroup();
  const code = `a < b\n${'x'.repeat(594)}`;
  fleet.model.next('reply', 'long', `${'w'.repeat(4000)}\n\n\`\`\`js\n${code}\n\`\`\``);
  fleet.telegram.failNext('sendMessage', group, undefined, {
    code: 429,
    description: 'Too Many Requests: retry after 1',
    parameters: { retry_after: 1 },
  });
  group.say(person(), '@heron long');
  await fleet.turn('long');

  expect(group.texts).toEqual(['w'.repeat(4000), code]);
  expect(group.messages[1].entities).toEqual([{ type: 'pre', language: 'js', offset: 0, length: 600 }]);
  const [refused, retried] = sendsTo(group).slice(-2);
  expect(retried.at - refused.at).toBeGreaterThanOrEqual(1000);
});

test('a send that may have arrived is not repeated; the owner hears of it, by any bot, and can resend it', async () => {
  await fleet.settled();
  fleet.dm('heron').messages.length = 0;
  const group = await newGroup();
  fleet.telegram.failNext('sendMessage', group, 'drop');
  group.say(person(), '@heron dropped');
  expect((await fleet.turn('dropped')).outcome).toBe('delivery_unknown');
  const alert = await fleet.dm('heron').waitFor("can't tell whether");
  expect(group.texts).toEqual(['You said: dropped']);
  expect((await fleet.api.get('/api/turns?outcome=delivery_unknown&q=dropped')).body.items).toHaveLength(1);

  await fleet.dm('heron').tap(OWNER, alert, 'Resend');
  expect(await fleet.dm('heron').tap(OWNER, alert, 'Resend')).toContain('resent already');
  await fleet.settled();
  expect(group.texts).toHaveLength(2);
  expect((await fleet.turn('dropped')).outcome).toBe('answered');
});

test('a refused connection is retried, and delivers once', async () => {
  const group = await newGroup();
  fleet.model.on('tone', 'refused connection', () => fleet.telegram.stop());
  group.say(person(), '@heron refused connection');
  await until(() => fleet.db.work.count({ where: { queue: 'send', error: 'Telegram does not answer.' } }));
  await fleet.telegram.start();
  expect((await fleet.turn('refused connection')).outcome).toBe('answered');
  expect(group.texts).toHaveLength(1);
});

test('a chat that hangs or has thrown the bot out holds up no other', async () => {
  const [hung, gone, other] = [await newGroup(), await newGroup(), await newGroup()];
  fleet.telegram.failNext('sendMessage', hung, 'hang');
  fleet.telegram.failNext('sendMessage', gone, {
    code: 403,
    description: 'Forbidden: bot was kicked from the supergroup chat',
  });
  await hung.ask(person(), '@heron hang here');
  gone.say(person(), '@heron kicked');
  await other.ask(person(), '@heron elsewhere');
  expect((await fleet.turn('kicked')).outcome).toBe('delivery_failed');

  await fleet.restart('SIGKILL');
  expect((await fleet.turn('hang here')).outcome).toBe('delivery_unknown');
  expect(hung.texts).toHaveLength(1);
});

test('an upgraded group keeps its allowlist and history, whichever way the bot learns of it', async () => {
  const listed = fleet.telegram.group(['heron'], { type: 'group', id: UPGRADING });
  await listed.ask(person(), '@heron remember Bluebird');
  const announced = fleet.telegram.upgrade(listed);

  const admitted = await newGroup({ type: 'group' });
  let silent;
  fleet.model.on('tone', 'during the upgrade', () => void (silent ??= fleet.telegram.upgrade(admitted, false)));
  admitted.say(person(), '@heron during the upgrade');
  await fleet.turn('during the upgrade');
  expect([admitted.texts, silent.texts]).toEqual([[], ['You said: during the upgrade']]);
  expect(silent.messages[0].replyTo).toBeUndefined();

  await fleet.restart();
  await announced.ask(person(), '@heron what was it');
  await silent.ask(person(), '@heron still here');
  expect(fleet.model.about('what was it', 'reply')[0].json).toContain('Bluebird');
});

describe('by default', () => {
  const DEFAULTS = { SEND_GAP_MS: undefined, SENDS_PER_GROUP_MINUTE: undefined };
  afterEach(async () => {
    fleet.telegram.enforcesFloodLimits = false;
    await fleet.stop();
    // Lets go what the limits hold back.
    await fleet.advance(MINUTE_MS);
    await fleet.up();
  });

  test("two replicas together stay within Telegram's limits", async () => {
    const groups = await Promise.all(Array.from({ length: 40 }, () => newGroup()));
    await fleet.stop();
    await Promise.all([fleet.up([], DEFAULTS), fleet.up(['telegram-egress'], DEFAULTS)]);
    fleet.telegram.enforcesFloodLimits = true;
    for (const group of [...groups, ...groups]) group.say(person(), '/help');
    await until(() => groups.every(({ texts }) => texts.length === 2));
    expect(fleet.telegram.floods).toBe(0);
  });

  test("a group's minute is a sliding window", async () => {
    await fleet.stop();
    await fleet.up([], { ...DEFAULTS, SEND_GAP_MS: '0' });
    const group = await newGroup();
    for (let n = 0; n < 21; n++) group.say(person(), '/help');
    await until(() => fleet.db.work.count({ where: { status: 'ready', error: { contains: 'flood limit' } } }));
    expect(sendsTo(group)).toHaveLength(20);
  });
});
