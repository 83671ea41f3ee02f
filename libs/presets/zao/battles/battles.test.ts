import { DateTime } from 'luxon';
import { FakeGitHub, FakeNeynar, OWNER, person, startFleet, toolUse, until } from '#testkit';

const ZONE = 'America/Chicago';
const editor = person('Mika');
const neynar = new FakeNeynar();
const github = new FakeGitHub();
let fleet, group, dm;

beforeAll(async () => {
  await Promise.all([neynar.start(), github.start()]);
  fleet = await startFleet({
    env: { ...neynar.env, ...github.env, WAVEWARZ_REPO: 'zao/os', FLEET_TIMEZONE: ZONE },
    bots: {
      wavewarz: {
        env: { EDITORS: String(editor.id) },
        triggers: { limits: { commands: { max: 1000 } }, options: { battles: { rule_files: ['src/rules/'] } } },
      },
    },
  });
  group = await fleet.group();
  await group.ask(OWNER, '/announce');
  dm = fleet.dm('wavewarz');
  await dm.ask(OWNER, '/help');
  await add('Standing vs Fixture June 1 2039 8pm');
  await add('Old vs Older; 2020-01-01 20:00');
});
afterAll(() => Promise.all([fleet.close(), neynar.stop(), github.close()]));

/** A reminder may arrive at any moment, so the answer is known by what it replies to. */
async function ask(text, from = editor) {
  const { message_id } = group.say(from, text);
  return (await until(() => group.messages.find(({ replyTo }) => replyTo === message_id))).text;
}
const add = async (text) => Number(/^Added battle #(\d+)/.exec(await ask(`/battle add ${text}`))[1]);
const inMinutes = (minutes) => DateTime.fromMillis(fleet.now(), { zone: 'UTC' }).plus({ minutes }).toISO();
const planned = (subject) =>
  fleet.db.scheduledPost.findMany({ where: { subject, postId: null }, orderBy: { at: 'asc' } });
const timesOf = async (subject) => (await planned(subject)).map(({ at }) => at.toISOString());
const card = (...words) =>
  until(() =>
    dm.messages.find(({ text, buttons }) => buttons.length > 0 && words.every((word) => text.includes(word))),
  );

async function approve(message, result) {
  await dm.tap(OWNER, message, message.buttons[0]);
  await until(() => message.text.includes(result), `the card to say ${result}`);
}

test('battles are added, moved and staged as people type it, with no model', async () => {
  const empty = await startFleet({ env: { FLEET_TIMEZONE: ZONE }, bots: { wavewarz: {} } });
  const arena = await empty.group();
  const say = async (text, from = OWNER) => (await arena.ask(from, text)).text;

  expect(await say('/battle next', person())).toBe('No battle is on the calendar.');
  expect(await say('/battle add May Day vs Velvet Kiln, March 16 2038 at 8pm https://wavewarz.test/1')).toBe(
    'Added battle #1 May Day vs Velvet Kiln · Tue, Mar 16, 2038, 8:00 PM CDT · planned · https://wavewarz.test/1',
  );
  expect(await say('/battle move 1 to March 9 2038')).toContain('Tue, Mar 9, 2038, 8:00 PM CST');
  expect(await say('/battle move #1 9:30pm')).toContain('Tue, Mar 9, 2038, 9:30 PM CST');
  expect(await say('/battle move 1 Voting')).toContain('9:30 PM CST · voting');
  await say('/battle add Old vs Older; 2020-01-01 20:00');
  expect(await say('/battle next', person())).toMatch(/^Next: #1 May Day vs Velvet Kiln[^\n]*$/);
  expect(await say('/battles')).toMatch(/^#1 [^\n]*$/);
  expect(await say('/battles older')).toMatch(/^#2 /);
  expect(empty.model.requests).toEqual([]);
  await empty.close();
});

test.each([
  ['/battle add', 'Who meets whom, and when?'],
  ['/battle add Ada vs Bo', 'When is it?'],
  ['/battle add Ada vs Bo 3/4/2038 8pm', 'do you mean Mar 4 2038 or Apr 3 2038?'],
  ['/battle add Ada vs Bo on March 20 2038', 'What time on Sat, Mar 20, 2038?'],
  ['/battle move 1 at 8', 'do you mean 8:00 AM or 8:00 PM?'],
  ['/battle move 99 Friday 8pm', 'There is no battle #99.'],
  ['/hype schedule 2', 'Battle #2 has begun already.'],
])('%s is answered with: %s', async (command, answer) => {
  expect(await ask(command)).toContain(answer);
});

test('members read the artist queue, and only editors change anything', async () => {
  await ask('/artist add Wren; contract: signed; ready: yes');
  await ask('/artist add Dre');
  await ask('/artist add Gone; status: left');
  expect(await ask('/artist queue', person())).toBe(
    '#1 Wren · contract: signed · ready\n#2 Dre · contract: none · not ready',
  );
  expect(await ask('/battle cancel 1', person())).toBe("Only this bot's editors can do that.");
});

test('hype keeps local time across a clock change, follows its battle, and goes with it', async () => {
  const id = await add('Heron vs Otter March 16 2038 8pm');
  const subject = `battles/${id}/hype`;
  expect(await ask('/hype schedule heron')).toContain('T-5d · Thu, Mar 11, 2038, 8:00 PM CST · going to the owner');
  const [first, second, last] = await Promise.all(['T-5d', 'T-2d', 'T-0'].map((beat) => card('Heron', beat)));
  expect(await planned(subject)).toEqual([]);
  await approve(first, 'Scheduled for Thu, Mar 11');
  await approve(second, 'Scheduled for Sun, Mar 14');
  expect(await timesOf(subject)).toEqual(['2038-03-12T02:00:00.000Z', '2038-03-15T01:00:00.000Z']);
  expect((await ask(`/hype schedule ${id}`)).match(/approved already|still waiting/g)).toHaveLength(3);

  const calls = fleet.model.requests.length;
  await ask(`/battle move ${id} March 30 2038`);
  await until(() => last.text.includes('The battle has changed.'));
  await approve(await card('Heron', 'T-0', 'Mar 30'), 'Scheduled for Tue, Mar 30');
  expect(await timesOf(subject)).toEqual([
    '2038-03-26T01:00:00.000Z',
    '2038-03-29T01:00:00.000Z',
    '2038-03-31T01:00:00.000Z',
  ]);
  expect(new Set((await planned(subject)).map(({ content }) => content.footer))).toEqual(
    new Set(['Heron vs Otter · Tue, Mar 30, 2038, 8:00 PM CDT']),
  );
  expect(await timesOf(`battles/${id}`)).toEqual(['2038-03-30T01:00:00.000Z', '2038-03-31T00:00:00.000Z']);
  expect(fleet.model.requests).toHaveLength(calls);

  await ask(`/battle cancel ${id}`);
  expect([...(await planned(subject)), ...(await planned(`battles/${id}`))]).toEqual([]);
});

test('an approved hype post and a reminder go out once, and only the approved one is cast', async () => {
  const id = await add(`Lark vs Pike; ${inMinutes(30)}`);
  fleet.model.next('reply', 'Lark vs Pike', 'The ring is **open**.');
  expect((await ask(`/hype schedule ${id}`)).match(/skipped/g)).toHaveLength(2);
  const offer = await card('Lark', 'T-0', 'also be cast');
  await approve(offer, 'Scheduled');
  await group.waitFor('Starting soon: Lark vs Pike');
  await fleet.advanceTo((await planned(`battles/${id}/hype`))[0].at);
  await fleet.runJobs('schedule.send');

  const post = await group.waitFor('The ring is open.');
  const casts = () => neynar.casts.filter(({ text }) => text.includes('Lark vs Pike'));
  await until(() => casts().length > 0);
  await fleet.settled();
  expect(casts()).toMatchObject([{ text: post.text, signer_uuid: neynar.signers.wavewarz }]);
  expect(group.texts.filter((text) => /^(?:The ring is open|Starting soon: Lark vs Pike)/.test(text))).toHaveLength(2);
});

test('an announcement with an invented prize is rewritten, and waits for the owner', async () => {
  const id = await add('Fern vs Moss April 2 2038 7pm');
  fleet.model.next('reply', 'Announce Fern vs Moss', 'Fern and Moss play for $500!', 'Fern meets Moss on April 2.');
  fleet.model.next('tone', 'play for $500', { verdict: { score: 9, unsupported: ['play for $500'] } });
  await ask(`/battle announce ${id}`);
  const offer = await card('Fern meets Moss on April 2.');
  expect(group.texts.join()).not.toContain('Fern meets');

  await approve(offer, 'It was posted.');
  await group.waitFor('Fern meets Moss on April 2.\n\nFern vs Moss · Fri, Apr 2, 2038, 7:00 PM CDT');
  expect(await ask(`/battle #${id}`)).toContain('· announcement');
  await until(() => neynar.casts.some(({ text }) => text.startsWith('Fern meets')));

  await ask(`/battle move ${id} 9pm`);
  await approve(await card('Correct', 'Fern vs Moss'), 'corrected');
  await group.waitFor('Fern meets Moss on April 2.\n\nFern vs Moss · Fri, Apr 2, 2038, 9:00 PM CDT\nCorrected.');
});

test("a change of artists closes the battle's cards, whose words no longer fit", async () => {
  const id = await add('Ash vs Elm April 9 2038 7pm');
  await ask(`/battle announce ${id}`);
  const offer = await card('Ash vs Elm');
  await ask(`/battle set ${id} artists: Ash vs Oak`);
  await until(() => offer.text.includes('The battle has changed.'));
  expect(offer.buttons).toEqual([]);
});

test("an editor's announcement and hype are written and checked within their share of the day", async () => {
  const id = await add('Reed vs Sedge May 7 2038 7pm');
  const since = { createdAt: { gte: new Date(fleet.now()) }, bot: 'wavewarz' };
  await ask(`/battle announce ${id}`);
  await ask(`/hype schedule ${id}`);
  await until(async () => (await fleet.db.modelCall.count({ where: { ...since, purpose: 'tone' } })) >= 4);
  await fleet.settled();

  const calls = await fleet.db.modelCall.findMany({ where: since });
  expect(calls.map(({ purpose }) => purpose)).toEqual(expect.arrayContaining(['announcement', 'hype']));
  expect(calls.filter(({ scopes }) => !scopes.some((scope) => scope.startsWith('member/')))).toEqual([]);
});

test('an announcement asked for in the playground stays there, and is not cast', async () => {
  await fleet.settled();
  const [posted, cast] = [group.messages.length + dm.messages.length, neynar.casts.length];
  await fleet.api.post('/api/playground/wavewarz/messages').send({ text: '/battle announce 1' }).expect(200);
  const where = { kind: 'battle-announcement', body: { contains: 'Fixture' } };
  const { id } = await until(() => fleet.db.approval.findFirst({ where }));
  await fleet.api.post(`/api/approvals/${id}/approve`).expect(200);
  await until(() => fleet.db.approval.count({ where: { id, status: 'done' } }));
  await fleet.settled();
  expect([group.messages.length + dm.messages.length, neynar.casts.length]).toEqual([posted, cast]);
});

test('an editor adds a battle in plain words', async () => {
  fleet.model.next(
    'reply',
    'pencil in',
    toolUse('battles_save', { artists: 'Jay vs Kit', starts: 'May 1 2038 6pm' }),
    'Done.',
  );
  await (await fleet.group()).ask(editor, '@wavewarz pencil in Jay against Kit');
  expect(await ask('/battle kit')).toContain('Jay vs Kit · Sat, May 1, 2038, 6:00 PM CDT');
});

test('labelled pull requests and the configured rule files can be read, and nothing else', async () => {
  const repo = github.createRepo('zao/os', {
    'src/rules/voting.md': 'One vote each.',
    'src/rules/bracket.md': 'x'.repeat(4000),
    'private.md': 'Payroll',
  });
  for (const [branch, labels] of Object.entries({ brackets: ['wavewarz'], other: [] })) {
    repo.commit({ [branch]: 'x' }, { branch, message: branch });
    repo.openPull({ branch, title: `Fix ${branch}`, labels });
  }
  expect(await ask('/prs')).toMatch(/^#1 Fix brackets\nhttp\S+$/);
  expect(await ask('/rules')).toBe('The rule files:\nsrc/rules/bracket.md\nsrc/rules/voting.md');
  expect(await ask('/rules voting')).toBe('src/rules/voting.md:\nOne vote each.');
  expect(await ask('/rules bracket 2')).toBe(`src/rules/bracket.md, page 2 of 2:\n${'x'.repeat(500)}`);
  expect(await ask('/rules src/rules/../../private.md')).toBe('I have no such rule file. I can read: src/rules.');
  github.next(/pulls/, { status: 502 });
  expect(await ask('/prs')).toBe("I can't reach GitHub just now. Try again soon.");
});
