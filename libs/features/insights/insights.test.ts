import fc from 'fast-check';
import { Refusal } from '#errors';
import { consolidate, OWNER, promptIn, startFleet } from '#testkit';
import { readEntries } from './entries.js';

const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();
const jsonl = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
const read = (text) => readEntries(Buffer.from(text), 'America/New_York', 'zoe');

describe('in a fleet', () => {
  let fleet, group;
  beforeAll(async () => {
    fleet = await startFleet({ env: { INSIGHTS_PROMPT_CHARS: '3000' } });
    group = await fleet.group();
    fleet.model.on('structured', '', { verdict: { confidence: 0 } });
  });
  beforeEach(async () => {
    await fleet.db.candidate.deleteMany();
    await fleet.db.insight.deleteMany();
  });
  afterAll(() => fleet.close());

  const load = (text) => fleet.cli(['import', 'insights', fleet.write('insights.jsonl', text)]);
  const notes = async () => (await promptIn(fleet, group, 'zao-stock')).match(/(?<=^- )note .*/gm);

  test('a prompt holds the newest 200 that are fresh and in scope, within its budget', async () => {
    const entries = Array.from({ length: 205 }, (_, n) => ({ insight: `note ${n}`, promoted_at: hoursAgo(n + 1) }));
    await load(jsonl([...entries, { insight: 'note for another chat', scope: 'telegram:-1005' }]));
    expect(await notes()).toEqual(entries.slice(0, 200).map(({ insight }) => insight));

    const [oldest] = (await fleet.api.get('/api/insights?q=NOTE+199')).body.items;
    await fleet.api
      .patch(`/api/insights/${oldest.id}`)
      .send({ text: `note ${'long '.repeat(300)}` })
      .expect(200);
    expect(await notes()).toHaveLength(199);
  });

  test('an export imports again as it was, and age counts from promoted_at', async () => {
    await fleet.dm('zao-stock').ask(OWNER, '/remember note to self #style');
    await consolidate(fleet);
    const old = {
      id: 'c0ffee',
      discovered_at: '2020-02-01T10:00:00Z',
      agent: 'magnetiq',
      confidence: 0.9,
      insight: 'note from long ago',
      tags: ['preference'],
      source_events: ['conv-1:turn-2', 'conv-1:turn-1'],
      promoted_by: 'nightly',
      promoted_at: '2020-02-02T07:00:00Z',
    };
    await load(jsonl([old]));
    const { stdout } = await fleet.cli(['export', 'insights']);

    expect(stdout.trim().split('\n').map(JSON.parse)).toEqual([
      { ...old, scope: 'fleet' },
      expect.objectContaining({ tags: ['style'], scope: `telegram:${OWNER.id}`, source_events: [expect.any(String)] }),
    ]);
    expect((await load(stdout)).stdout).toContain('0 new, 2 already known');
    expect((await fleet.cli(['export', 'insights'])).stdout).toBe(stdout);
    expect(await notes()).toBeNull();
  });

  test('the inspector lists, searches, shows sources, shares, edits and retires', async () => {
    const dm = fleet.dm('zao-stock');
    for (const what of ['note 100% cotton', 'note 100 chairs']) await dm.ask(OWNER, `/remember ${what}`);
    await consolidate(fleet);
    const first = (await fleet.api.get('/api/insights?limit=1')).body;
    const second = (await fleet.api.get(`/api/insights?limit=1&cursor=${first.next}`)).body;
    expect([...first.items, ...second.items, second.next]).toMatchObject([
      { text: 'note 100 chairs' },
      { shared: false },
      null,
    ]);

    const { items } = (await fleet.api.get('/api/insights?q=100%25')).body;
    const path = `/api/insights/${items[0].id}`;
    expect(items).toHaveLength(1);
    expect((await fleet.api.get(`${path}/sources`)).body.items).toMatchObject([
      { userName: 'Olive', said: '/remember note 100% cotton' },
    ]);
    await fleet.api.post(`${path}/share`);
    await fleet.api.patch(path).send({ text: ' ' }).expect(400);
    await fleet.api.patch(path).send({ text: 'note pure\nwool' });
    expect(await notes()).toEqual(['note pure wool']);
    expect((await fleet.api.post(`${path}/retire`)).body.state).toBe('retired');
    expect(await notes()).toBeNull();
    await fleet.api.post('/api/insights/none/share').expect(404);
  });
});

test.each([
  ['{"insight":"a"}\n\n{"insight":', 'Line 3 is not valid JSON'],
  ['{"insight":"a"}\n{"text":"b"}', 'Line 2: insight is missing'],
  ['{"insight":"a","confidence":87}', 'confidence must be a number from 0 to 1'],
  ['{"insight":"a","promoted_at":"01/02/2026"}', 'promoted_at must be a date'],
  ['{"insight":"a","scope":"private"}', 'scope must be fleet, or a chat'],
  ['{"id":1,"insight":"a"}\n{"id":1,"insight":"b"}', 'Line 2: an earlier, different entry'],
  [`{"insight":"use sk-ant-api03-${'a1B2'.repeat(12)}"}`, 'holds a secret'],
])('%j is refused with its place and cause', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('an entry is one line of plain text', () => {
  expect(read(jsonl([{ insight: '\x1b[32mSets\x1b[0m start\non time' }]))).toMatchObject([
    { insight: 'Sets start on time' },
  ]);
});

test('entries read the same however the file was saved, and any other input is refused cleanly', () => {
  const entry = fc.record({
    insight: fc.stringMatching(/^[a-zé"\\{]{1,20}$/),
    confidence: fc.constantFrom(0, 0.87, 1),
  });
  fc.assert(
    fc.property(fc.uniqueArray(entry, { selector: ({ insight }) => insight }), fc.json(), (entries, junk) => {
      const clean = read(jsonl(entries));
      expect(clean).toMatchObject(entries);
      expect(read(`\ufeff${jsonl(entries).replaceAll('\n', ' \r\n\r\n')}`)).toEqual(clean);
      expect(read(JSON.stringify(entries, null, 2))).toEqual(clean);
      expect(() => read(`${junk}\n{`)).toThrow(Refusal);
    }),
    { seed: 8, numRuns: 50 },
  );
});
