import { OWNER, person, startFleet, toolUse } from '#testkit';
import { countdown } from './countdown.js';

let fleet, team, open;
beforeAll(async () => {
  fleet = await startFleet({ bots: { 'zao-stock': { triggers: { limits: { commands: { max: 1000 } } } } } });
  [team, open] = [await fleet.group({ team: true }), await fleet.group()];
  await team.ask(OWNER, '/contact add Zoë Marsh; role: vendor; +1 207 555 0142');
});
afterAll(() => fleet.close());

const ask = async (chat, text, from = OWNER) => (await chat.ask(from, text)).text;

test('the budget adds up exactly, without its cancelled lines', async () => {
  const calls = fleet.model.requests.length;
  expect(await ask(team, '/commit Tents 20x40 $8.2K; due: Sep 1 2031')).toBe(
    'Added budget line #1 $8,200 commitment · Tents 20x40 · due Mon, Sep 1, 2031',
  );
  await ask(team, '/pledge Jar 0.10');
  await ask(team, '/pledge Studio 54; 0.20');
  await ask(team, '/budget add Bank $10,000; pledged');
  expect(await ask(team, '/budget', person())).toMatch(
    /^In all: \$10,000\.30 pledged, \$8,200 committed, \$1,800\.30 left\.\n/,
  );

  await ask(team, '/budget set 4 status: canceled');
  expect(await ask(team, '/budget')).toMatch(/^In all: \$0\.30 pledged, \$8,200 committed, \$8,199\.70 short\.\n/);
  expect(await ask(team, '/pledge Mill 1 500')).toContain('Which is the amount?');
  for (const search of ['commitments', '$8,200', 'sep 1', '1'])
    expect((await ask(team, `/budget ${search}`)).match(/^#\d+/gm)).toEqual(['#1']);
  expect(fleet.model.requests.slice(calls)).toEqual([]);
});

test("contacts and figures are for team groups and the owner's DM", async () => {
  expect(await ask(team, '/contacts zoe, vendors?', person())).toBe('#1 Zoë Marsh · vendor · +1 207 555 0142');
  expect(await ask(fleet.dm('zao-stock'), '/contacts')).toContain('0142');

  for (const command of ['/contacts', '/budget', '/pledge Mill 5'])
    expect(await ask(open, command, command === '/pledge Mill 5' ? OWNER : person())).toBe(
      'That is for the team group only.',
    );
  const stranger = person();
  expect(await ask(fleet.dm('zao-stock', stranger), '/contacts', stranger)).not.toContain('0142');
});

test('a model gets private records only in a team group, whatever it asks for', async () => {
  for (const [chat, words] of [
    [open, 'vendor number, open'],
    [team, 'vendor number, team'],
  ]) {
    fleet.model.next('reply', words, toolUse('contacts_find', {}), 'I looked.');
    await ask(chat, `@zao-stock ${words}`, person());
  }
  const sawIt = (words) => fleet.model.about(words, 'reply').some(({ json }) => json.includes('555 0142'));
  expect([sawIt('number, open'), sawIt('number, team')]).toEqual([false, true]);
});

test('the countdown is to the configured date, which may be past', async () => {
  expect(await ask(open, '/countdown', person())).toMatch(/^ZAO Stock was on Sat, Oct 3, 2026, \d+ days ago\.$/);
  expect(['03-12', '03-14', '03-15', '03-16'].map((today) => countdown('It', '2027-03-15', `2027-${today}`))).toEqual([
    'It is on Mon, Mar 15, 2027, in 3 days.',
    'It is on Mon, Mar 15, 2027, tomorrow.',
    'It is on Mon, Mar 15, 2027, today.',
    'It was on Mon, Mar 15, 2027, yesterday.',
  ]);
});
