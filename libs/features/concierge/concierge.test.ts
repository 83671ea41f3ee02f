import { OWNER, person, startFleet, toolUse } from '#testkit';

// It is between noon and one there, whenever the test runs, so the brief is due.
const offset = 12 - new Date().getUTCHours();
const ZONE = `Etc/GMT${offset > 0 ? '-' : '+'}${Math.abs(offset)}`;

let fleet, dm, group;
beforeAll(async () => {
  fleet = await startFleet({
    env: { FLEET_TIMEZONE: ZONE },
    // With no history, what a tool read for one test does not make another's write need a tap.
    bots: {
      zoe: { triggers: { limits: { history_turns: 0 }, options: { concierge: { brief_at: '12:00' } } } },
      'zao-stock': {},
      wavewarz: {},
    },
  });
  dm = fleet.dm('zoe');
  await dm.ask(OWNER, '/help');
  group = await fleet.group({ bots: ['zao-stock'] });
  await group.ask(OWNER, '/announce');
});
beforeEach(() => fleet.settled());
afterAll(() => fleet.close());

const ask = async (text) => (await dm.ask(OWNER, text)).text;
const briefs = () => dm.texts.filter((text) => text.startsWith('Your brief'));

/** What a tool answered when ZOE called it. */
async function call(tool, input = {}) {
  const words = `try ${tool} ${dm.messages.length}`;
  fleet.model.next('reply', words, toolUse(tool, input), 'Here you are.');
  await ask(words);
  return fleet.model.about(words, 'reply').at(-1).last;
}

test('the brief is skipped when there is nothing to say, and otherwise comes once a day, with no model', async () => {
  const calls = fleet.model.requests.length;
  await fleet.runJobs('concierge.brief');
  await ask('/pause wavewarz');
  await fleet.runJobs('concierge.brief');
  await fleet.settled();
  expect(briefs()).toEqual([]);

  await fleet.db.limitHit.deleteMany({ where: { key: { startsWith: 'brief/' } } });
  await fleet.runJobs('concierge.brief');
  await fleet.runJobs('concierge.brief');
  await fleet.settled();
  expect(briefs()).toEqual([expect.stringContaining('wavewarz is paused.')]);
  expect(fleet.model.requests.slice(calls)).toEqual([]);
  await ask('/resume wavewarz');
});

test('/fleet shows every bot and the month', async () => {
  await ask('/pause wavewarz');
  const { spentUsd } = (await fleet.api.get('/api/spend')).body.month;
  const state = await ask('/fleet');
  expect(state).toMatch(/^wavewarz: paused/m);
  expect(state).toMatch(/^magnetiq: active · not on Telegram/m);
  expect(state).toContain(`Spent this month: $${spentUsd.toFixed(2)} of $300.00.`);
  expect(await ask('/draft wavewarz hello')).toBe('wavewarz is read-only. Send /resume wavewarz first.');
  await ask('/resume wavewarz');
  expect(await ask('/draft wavewars hello')).toContain('wavewarz has no group for its posts yet.');
});

test("she reads and changes any bot's records, for the owner alone", async () => {
  expect(await call('concierge_save', { table: 'artists', fields: { name: 'Velvet Kiln' } })).toContain(
    'Added artist #1',
  );
  expect(await ask('/records velvet')).toContain('wavewarz/artists\n#1 Velvet Kiln');
  expect(await ask('/records wavewarz artists')).toMatch(/^#1 Velvet Kiln/);
  expect(await ask('/records zao-stock velvet')).toBe('No record matches that.');
  expect(await ask('/records magnetiq')).toMatch(/^magnetiq\/magnets: .+\nmagnetiq\/activations: .+$/);
  expect(await ask('/records tasks')).toContain('Which table?');
  expect(await call('concierge_records', { table: 'magnetiq/magnets' })).toContain('Superfan Vault');
  const stranger = person();
  expect((await fleet.dm('zoe', stranger).ask(stranger, '/records velvet')).text).toBe('Only the owner can do that.');
  expect((await (await fleet.group({ bots: ['zoe'] })).ask(OWNER, '/records velvet')).text).toBe(
    'Send me that in a private chat.',
  );
});

test("a draft is in the bot's voice, holds no private record, and reaches its group only on approval", async () => {
  await fleet.api
    .post('/api/records/zao-stock/contacts')
    .send({ fields: { name: 'Hidden Harriet' } })
    .expect(200);
  fleet.model.next('reply', 'tickets are $15', 'Tickets are $15, friends.');
  await ask('/draft ZAO Stock tickets are $15');
  const card = await dm.waitFor('Tickets are $15, friends.');
  const [request] = fleet.model.about('tickets are $15', 'reply');
  expect(request.json).toContain('# ZAO Stock');
  expect(request.json).not.toContain('Harriet');
  expect(group.texts.join()).not.toContain('Tickets');
  expect(await call('concierge_waiting')).toMatch(/1 post \(zao-stock\).*Tickets are \$15/);
  expect(await call('concierge_spend')).toMatch(/by purpose: draft \$/);

  await dm.tap(OWNER, card, 'Send');
  expect((await group.waitFor('Tickets are $15, friends.')).bot.name).toBe('zao-stock');
});

test('a figure that ZOE made up does not get into a draft, and the owner hears that it failed', async () => {
  fleet.model.on('reply', 'Parking is $77', ({ json }) =>
    json.includes('# ZAO Stock') ? 'Parking is $77.' : undefined,
  );
  fleet.model.on('tone', 'Parking is $77', ({ last }) =>
    last.includes('in no evidence">\n$77') ? { verdict: { score: 9, unsupported: ['Parking is $77'] } } : undefined,
  );
  const before = await fleet.db.approval.count();
  await call('concierge_draft', { bot: 'zao-stock', about: 'Parking is $77' });
  await dm.waitFor(/did not pass.*\$77/s);
  expect(await fleet.db.approval.count()).toBe(before);
});

test("/fleet, the brief and the portal's counts show what other skills report", async () => {
  const { id } = await fleet.db.work.create({
    data: { queue: 'draft', status: 'failed', message: {}, leaseUntil: new Date() },
  });
  const [state, brief, summary] = [await ask('/fleet'), await ask('/brief'), await fleet.api.get('/api/summary')];
  await fleet.db.work.delete({ where: { id } });

  for (const text of [state, brief]) expect(text).toContain('Work that kept failing and was set aside: 1.');
  expect(summary.body.waiting).toEqual({ approvals: expect.any(Number), failedWork: 1, questions: expect.any(Number) });
});
