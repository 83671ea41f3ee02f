import { agentToken, person, startFleet, tablesHolding } from '#testkit';

const BUDGET = '/api/records/zao-stock/budget';

let fleet;
beforeAll(async () => void (fleet = await startFleet()));
afterAll(() => fleet.close());

const post = (path, key, body) => fleet.api.post(path).set('Idempotency-Key', key).send(body);
const pledge = (key, name, amount = '250') => post(BUDGET, key, { fields: { name, amount, kind: 'pledge' } });
const pledgesOf = async (q) => (await fleet.api.get(BUDGET).query({ q })).body.total;

test('simultaneous and later repeats of a key write once, and get the same answer', async () => {
  const answers = await Promise.all(Array.from({ length: 6 }, () => pledge('one', 'Harbor').expect(200)));
  answers.push(await pledge('one', 'Harbor').expect(200));

  for (const { body } of answers) expect(body).toEqual(answers[0].body);
  expect(await pledgesOf('Harbor')).toBe(1);
  await pledge('two', 'Harbor').expect(200);
  expect(await pledgesOf('Harbor')).toBe(2);
});

test('a refusal leaves its key free, and a used key cannot stand for another request', async () => {
  await pledge('three', 'Lantern', 'plenty').expect(400);
  await pledge('three', 'Lantern').expect(200);
  await pledge('three', 'Lantern', '300').expect(409);
  await post('/api/bots/zoe/pause', 'three').expect(409);
  await pledge('x'.repeat(256), 'Lantern').expect(400);
  expect(await pledgesOf('Lantern')).toBe(1);
});

test('a write that runs in no transaction is done once too', async () => {
  const say = (bot) => post(`/api/playground/${bot}/messages`, 'four', { room: 'group', text: 'said once' });
  await say('nobody').expect(404);
  await say('zao-stock').expect(200);
  await say('zao-stock').expect(200);
  await fleet.settled();
  expect(await fleet.db.turn.count({ where: { text: 'said once' } })).toBe(1);
});

test("one member's key never matches another's", async () => {
  const contribute = async (body) =>
    fleet
      .gateway(await agentToken(fleet, person()))
      .post('/contributions')
      .set('Idempotency-Key', 'five')
      .send({ body })
      .expect(200);
  const [first, second] = [await contribute('Terns dive'), await contribute('Gulls soar')];
  expect(second.body.id).not.toBe(first.body.id);
});

test('/forget erases the stored answers, and their writes are still not repeated', async () => {
  await pledge('six', 'Quillon').expect(200);
  expect(await tablesHolding(fleet, 'Quillon')).toContain('Receipt');
  const member = person();
  await fleet.dm('zao-stock', member).ask(member, '/forget yes');
  await fleet.settled();

  expect(await tablesHolding(fleet, 'Quillon')).not.toContain('Receipt');
  await pledge('six', 'Quillon').expect(409);
  expect(await pledgesOf('Quillon')).toBe(1);
});
