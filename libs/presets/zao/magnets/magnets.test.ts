import { DateTime } from 'luxon';
import jsQR from 'jsqr';
import { PNG } from 'pngjs';
import { FakeNeynar, OWNER, person, startFleet, until } from '#testkit';
import { HOUR_MS } from '#time';

// It is between noon and one there, whenever the test runs, so a morning post is due and the day does not turn.
const offset = 12 - new Date().getUTCHours();
const ZONE = `Etc/GMT${offset > 0 ? '-' : '+'}${Math.abs(offset)}`;
const day = (days) => DateTime.now().setZone(ZONE).plus({ days }).toISODate();

const neynar = new FakeNeynar();
let fleet, group, dm, shipped;
beforeAll(async () => {
  await neynar.start();
  fleet = await startFleet({ bots: { magnetiq: {} }, env: { ...neynar.env, FLEET_TIMEZONE: ZONE } });
  dm = fleet.dm('magnetiq');
  await dm.ask(OWNER, '/magnet');
  shipped = await fleet.db.recordRow.findMany();
});
beforeEach(async () => {
  group = await fleet.group();
  await fleet.settled();
  await fleet.db.recordRow.deleteMany();
  await fleet.db.recordRow.createMany({ data: shipped });
  await fleet.db.cast.deleteMany();
  await fleet.db.botState.updateMany({ data: { homeChatId: null } });
  for (const list of [dm.messages, neynar.casts, fleet.model.requests]) list.length = 0;
});
afterAll(() => Promise.all([fleet.close(), neynar.stop()]));

const ask = async (text, from = OWNER, options = {}) => (await group.ask(from, text, options)).text;
const screenshot = (caption) => ({
  extra: { text: undefined, caption, photo: fleet.telegram.photo(Buffer.from('pixels')) },
});

test('it ships with five Magnets of three activations each, found through typos and with no model', async () => {
  expect((await ask('/magnet', person())).split('\n')).toHaveLength(5);
  for (const [typed, name] of [
    ['conector', 'The ZABAL Connector'],
    ['FRACTAL og', 'Fractal OG'],
    ['superfan valut', 'Superfan Vault'],
    ['the superfan vault magnet', 'Superfan Vault'],
    ['artist drop', 'Artist Drop Season'],
    ['citizen', 'ZAO Citizenship'],
  ]) {
    const shown = await ask(`/magnet ${typed}`, person());
    expect([shown.split('\n')[0], shown.match(/^#\d+ /gm).length]).toEqual([name, 3]);
  }
  expect(await ask('/magnet lemonade', person())).toContain('I know no Magnet by that name.');
  expect(fleet.model.requests).toEqual([]);
});

test('weekly ideas begin once the bot has a group, and each waits for approval', async () => {
  await until(() => fleet.db.work.count({ where: { key: { startsWith: 'magnet-ideas:' } } }));
  await fleet.runJobs('magnets.ideas');
  expect(fleet.model.requests).toEqual([]);

  await ask('/announce');
  await fleet.db.work.deleteMany({ where: { key: { startsWith: 'magnet-ideas:' } } });
  await fleet.runJobs('magnets.book-ideas');
  await fleet.runJobs('magnets.ideas');
  await fleet.settled();
  const cards = dm.messages.filter(({ text }) => text.includes('An idea for'));
  expect(new Set(cards.map(({ text }) => /An idea for (.+?)\./.exec(text)[1])).size).toBe(5);
  expect(cards).toHaveLength(5);
  expect(group.texts.join()).not.toContain('An idea for');
  await dm.tap(OWNER, cards[0], 'Send');
  await group.waitFor('It is not on Magnetiq yet.');
});

test('/saps may repeat the price that it was asked about', async () => {
  fleet.model.next('reply', '$20 tickets', 'Status: none.\nAccess: $20 gets you in.\nPower: none.\nStuff: a stub.');
  expect(await ask('/saps $20 tickets', person())).toContain('Access: $20 gets you in.');
  expect(fleet.model.about('$20 tickets').map(({ kind }) => kind)).toEqual(['pre-screen', 'reply', 'tone']);
  expect(await ask('/saps', person())).toBe('Which idea?\nUsage: /saps <idea>');
});

test('a claim to have made something on Magnetiq is never posted', async () => {
  fleet.model.next('reply', 'make me a drop', 'I’ve created your drop!', 'Only the owner can do that.');
  expect(await ask('@magnetiq make me a drop', person())).toBe('Only the owner can do that.');
});

test("an activation's launch, last reminder and QR code go out once each", async () => {
  await ask('/announce');
  const pin = await dm.ask(
    OWNER,
    `/activation add superfan valut; Lantern pin; saps: Stuff to wear; link: https://m.test/pin; starts: today; ends: ${day(9)}`,
  );
  await dm.ask(
    OWNER,
    `/activation add Fractal OG; Roll call; link: https://m.test/roll; starts: ${day(-4)}; ends: tomorrow`,
  );
  await dm.ask(
    OWNER,
    `/activation add connector; Door; link: https://m.test/door?a=1&b=2; event: ${new Date().toISOString()}`,
  );
  await dm.ask(OWNER, `/activation add connector; Later; link: https://m.test/later; starts: ${day(3)}`);
  await fleet.settled();
  await fleet.runJobs('schedule.send');
  const qr = await group.waitFor('Scan to claim: Door');
  await dm.ask(OWNER, `/activation set ${/#(\d+)/.exec(pin.text)[1]} saps: Status to wear`);
  await fleet.runJobs('schedule.send');
  await fleet.settled();

  expect(group.texts.filter((text) => text.includes('m.test')).toSorted()).toEqual([
    expect.stringMatching(
      /^Lantern pin starts today, in Superfan Vault\.\nS\w+ to wear\nOpen until .+\nhttps:\/\/m.test\/pin$/,
    ),
    expect.stringMatching(/^Roll call, in Fractal OG, ends tomorrow, .+\nhttps:\/\/m.test\/roll$/),
    qr.text,
  ]);
  const { data, width, height } = PNG.sync.read(qr.file.bytes);
  expect(jsQR(data, width, height).data).toBe('https://m.test/door?a=1&b=2');
  expect((await group.ask(OWNER, '/qr door')).file.bytes).toEqual(qr.file.bytes);
  expect((await ask('/drops', person())).match(/https\S+/g)).toEqual(['https://m.test/roll', 'https://m.test/pin']);
  expect(neynar.casts).toEqual([]);
});

test('activations follow a renamed Magnet, and keep it from being removed', async () => {
  await ask('/activation add Superfan Vault; Lantern pin');
  await ask('/magnet set 3 name: The Vault');
  expect(await ask('/magnet vault')).toContain('Lantern pin (The Vault)');
  expect(await ask('/magnet remove 3')).toContain('The Vault still has activations.');
  expect(await ask('/magnet add the vault')).toContain('already');
});

test('a file that misnames a Magnet imports nothing, and says how to write it', async () => {
  const base64 = btoa('magnet,name\nFractal OG,Fine\nfractal,Stray\n');
  const { body } = await fleet.api
    .post('/api/records/magnetiq/activations/import')
    .send({ name: 'a.csv', base64 })
    .expect(400);
  expect(JSON.stringify(body)).toMatch(/Stray: there is no Magnet called .+ Write it as \\"Fractal OG/);
  expect(await ask('/activation Fine')).toBe('No activation matches that.');
});

test("the owner's design conversation is on the deep tier until it ends, and a member's chat is not", async () => {
  const room = await fleet.group();
  const modelFor = async (from, words) => {
    await room.ask(from, words);
    return fleet.model.requests.findLast(({ kind }) => kind === 'reply');
  };
  expect((await modelFor(OWNER, '/design a Magnet for buskers')).body.model).toBe('claude-opus-5-6');
  const next = await modelFor(OWNER, '@magnetiq give it a name');
  expect([next.body.model, next.json.includes('for buskers')]).toEqual(['claude-opus-5-6', true]);
  expect((await modelFor(person(), '@magnetiq hello')).body.model).toBe('claude-sonnet-5-6');
  await room.ask(OWNER, '/design done');
  expect((await modelFor(OWNER, '@magnetiq thanks')).body.model).toBe('claude-sonnet-5-6');
  expect((await room.ask(person(), '/design mine')).text).toBe('Only the owner can do that.');
});

test("a leaderboard is read from the owner's screenshot, and on approval is posted and cast once", async () => {
  await ask('/announce');
  const { requestCount } = neynar;
  fleet.model.next('reply', btoa('pixels'), 'NO LEADERBOARD', '1. star_*: 12\n1. Noor: 12');
  expect((await dm.ask(OWNER, '/leaderboard')).text).toContain('I need the screenshot');
  expect((await dm.ask(OWNER, '', screenshot('this week’s leaderboard'))).text).toBe(
    'I see no leaderboard in that picture.',
  );
  await dm.ask(OWNER, '', screenshot('/leaderboard fractal'));
  const card = await dm.waitFor('1. Noor: 12');
  expect(card.text).toContain('It will also be cast to Farcaster.');

  neynar.faults.push('drop');
  await dm.tap(OWNER, card, 'Send');
  const post = await group.waitFor(/^Leaderboard for Fractal OG, .+\n\n1\. star_\*: 12\n1\. Noor: 12$/);
  await until(() => fleet.db.cast.count({ where: { hash: { not: null } } }));
  expect(neynar.requestCount).toBe(requestCount + 2);
  expect(neynar.casts).toMatchObject([
    { text: post.text, signer_uuid: neynar.signers.zao, idem: expect.stringMatching(/^\w{16}$/) },
  ]);
  expect(await ask('/cast', OWNER, { replyTo: post })).toBe('That one has been cast, or is on its way.');
});

test('the owner casts a post by replying, and can try again when Neynar refuses', async () => {
  await ask('/announce');
  await dm.ask(
    OWNER,
    `/activation add Superfan Vault; Lantern pin; link: https://m.test/pin; starts: today; ends: ${day(9)}`,
  );
  await fleet.settled();
  await fleet.runJobs('schedule.send');
  const replyTo = await group.waitFor('Lantern pin starts today');
  expect(await ask('/cast', person(), { replyTo })).toBe('Only the owner can do that.');
  neynar.faults.push(403);
  await ask('/cast', OWNER, { replyTo });
  await dm.tap(OWNER, await dm.waitFor('Neynar refused it: Scripted failure'), 'Try again');
  const cast = await until(() => neynar.casts.find(({ text }) => text === replyTo.text));
  expect(cast.embeds).toEqual([{ url: 'https://m.test/pin' }]);
});

test('an activation that starts tonight keeps its link until then', async () => {
  const added = await dm.ask(OWNER, '/activation add connector; Owl; link: https://m.test/owl; starts: today 9pm');
  expect(added.text).toContain('9:00 PM');
  await ask('/announce');
  await fleet.runJobs('schedule.send');
  await ask('/drops', person());
  await fleet.settled();
  expect(group.texts.join()).not.toContain('m.test/owl');

  await fleet.advance(9 * HOUR_MS);
  await fleet.runJobs('schedule.send');
  await group.waitFor('Owl starts today');
  expect(await ask('/drops owl', person())).toContain('m.test/owl');
});
