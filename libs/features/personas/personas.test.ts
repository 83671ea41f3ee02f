import { SERVICES } from '#config';
import { OWNER, TestFleet, until } from '#testkit';

const FROM_FILE = 'You are a calm heron.';

/** One for each test. */
const BOTS = ['heron', 'egret', 'crane', 'stork', 'ibis', 'rail', 'coot'];
let bot;
let fleet;
let admin;
beforeAll(async () => {
  fleet = await new TestFleet().prepare({
    bots: Object.fromEntries(BOTS.map((name) => [name, { persona: FROM_FILE }])),
  });
  // The editor and the responder share nothing but the database.
  [admin] = await Promise.all([fleet.up(['admin']), fleet.up(SERVICES.filter((name) => name !== 'admin'))]);
});
beforeEach(() => void (bot = BOTS.shift()));
afterAll(() => fleet.close());

const post = (path, body) => fleet.api.post(`/api/bots/${bot}/${path}`).send(body);
const versions = async () => (await fleet.api.get(`/api/bots/${bot}/personas`).expect(200)).body.items;

async function promptFor(question) {
  await fleet.dm(bot).ask(OWNER, question);
  return JSON.stringify(fleet.model.about(question, 'reply').at(-1).body.system);
}

test('an edit is live in another process at once, and a rollback is a new version', async () => {
  expect(await promptFor('first question')).toContain(FROM_FILE);
  await post('personas', { text: ' You are a loud otter.\r\nSplash. ', basedOn: 1 }).expect(200);
  expect(await promptFor('second question')).toContain('loud otter');

  await post('personas/1/restore').expect(200);
  expect(await promptFor('third question')).toContain(FROM_FILE);
  expect(await versions()).toMatchObject([
    { version: 3, text: FROM_FILE, source: 'portal' },
    { version: 2, text: 'You are a loud otter.\nSplash.', source: 'portal' },
    { version: 1, text: FROM_FILE, source: 'file' },
  ]);
});

test('of two edits to one version, the second is refused', async () => {
  const answers = await Promise.all(['A wren.', 'A crow.'].map((text) => post('personas', { text, basedOn: 1 })));

  expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409]);
  expect(await versions()).toHaveLength(2);
});

test('an unchanged file never overrides an edit, and a changed one becomes a version', async () => {
  await post('personas', { text: 'A wren.' }).expect(200);
  await admin.stop('SIGKILL');
  await fleet.up(['admin']);
  expect((await versions())[0]).toMatchObject({ version: 2, source: 'portal' });

  fleet.write(`bots/${bot}/persona.md`, 'You are a patient egret.');
  await until(async () => (await versions()).length === 3, 'the file to be read');
  expect((await versions())[0]).toMatchObject({ text: 'You are a patient egret.', source: 'file' });
});

test('an empty, oversized, secret or unchanged text makes no version', async () => {
  const secret = `sk-ant-api03-${'aB3'.repeat(30)}`;
  for (const text of [' \n', 'x'.repeat(50_001), `The key is ${secret}`]) {
    const { body } = await post('personas', { text }).expect(400);
    expect(body.error.message).not.toContain(secret);
  }
  await post('personas', { text: FROM_FILE }).expect(200);
  await post('personas/99/restore').expect(404);
  await fleet.api.post('/api/bots/nobody/personas').send({ text: 'Hello.' }).expect(404);

  expect(await versions()).toHaveLength(1);
});

describe('"Try it"', () => {
  const tryIt = async (text) => (await post('trials', { text, against: 1 }).expect(200)).body.results;

  test('needs a sample', async () => {
    expect((await post('trials', { text: 'A gull.', against: 1 }).expect(400)).body.error.message).toMatch(/sample/);
  });

  test('scores both personas while the bot is paused, posts nothing, and pays for the unchanged side once', async () => {
    await post('samples', { text: 'Any fish?' }).expect(200);
    await post('pause').expect(200);
    fleet.model.on('reply', 'Any fish?', ({ json }) =>
      json.includes('rude gull') ? 'Go away.' : '**Plenty**, friend.',
    );
    fleet.model.on('tone', 'Go away.', { verdict: { score: 2, reason: 'It is rude.' } });
    const posts = await fleet.db.post.count();

    expect(await tryIt('You are a rude gull.')).toEqual([
      {
        sample: 'Any fish?',
        old: { reply: 'Plenty, friend.', score: 9, passes: true },
        new: { reply: 'Go away.', score: 2, passes: false, reason: 'It is rude.' },
      },
    ]);
    expect(await fleet.db.post.count()).toBe(posts);
    expect(await fleet.db.modelCall.count({ where: { purpose: 'persona trial', status: 'settled' } })).toBe(4);

    // A second trial pays only for the new draft, whose forbidden phrases apply.
    const [result] = await tryIt('A tern.\n\n## Forbidden phrases\n\n- friend');

    expect(result.new).toMatchObject({ score: 9, passes: false, reason: expect.stringContaining('"friend"') });
    expect(fleet.model.about('Any fish?')).toHaveLength(6);
  });

  test('keeps ten samples at most, each once', async () => {
    for (let count = 1; count <= 10; count++) await post('samples', { text: `Sample ${count}` }).expect(200);
    const { body } = await post('samples', { text: 'Sample 9' }).expect(200);
    await post('samples', { text: 'One too many' }).expect(409);

    expect((await fleet.api.delete(`/api/bots/${bot}/samples/${body.id}`).expect(200)).body).toEqual({ removed: true });
    expect((await fleet.api.get(`/api/bots/${bot}/samples`)).body.items).toHaveLength(9);
  });
});
