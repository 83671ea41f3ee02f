import { join } from 'node:path';
import { OWNER, person, startFleet, tablesHolding } from '#testkit';
import { DAY_MS } from '#time';

let fleet, inbox;
beforeAll(async () => {
  fleet = await startFleet({ bots: { zoe: {}, 'zao-stock': {} } });
  inbox = fleet.dm('zoe');
  await inbox.ask(OWNER, '/help');
});
afterAll(() => fleet.close());

const newGroup = () => fleet.group({ bots: ['zao-stock'] });
const find = async (words) =>
  (await fleet.api.get('/api/questions')).body.items.find(({ text }) => text.includes(words));

test("/forget erases a member's question from the list, the cards and the brief, and keeps the other askers", async () => {
  const [group, ada] = [await newGroup(), person('Adaline')];
  await group.ask(ada, '/ask are axolotls welcome');
  await group.ask(ada, '/ask hello, where are the KAYAKS');
  await group.ask(person('Ben'), '/ask where are the kayaks');
  await fleet.settled();
  await inbox.ask(OWNER, '/brief');
  await group.ask(ada, '/forget yes');
  await fleet.settled();

  for (const words of ['axolotls', 'hello, where', 'Adaline']) expect(await tablesHolding(fleet, words)).toEqual([]);
  expect(await find('kayaks')).toMatchObject({ count: 1, askings: [{ asker: 'Ben' }] });
  await inbox.waitFor('From Ben');
});

test('retention erases an old question', async () => {
  await (await newGroup()).ask(person(), '/ask who feeds the capybaras');
  await fleet.advance(400 * DAY_MS);
  await fleet.runJobs('forgetting.expire');
  await fleet.settled();
  expect(await tablesHolding(fleet, 'capybaras')).toEqual([]);
  expect(await fleet.db.question.count()).toBe(0);
});

test('a restore does not reopen what was answered since the backup', async () => {
  const [group, file] = [await newGroup(), join(fleet.home, 'backups/then.fleet-backup')];
  for (const text of ['where are the tents', 'where is the sauna', 'where is the sauna'])
    await group.ask(person(), `/ask ${text}`);
  await fleet.settled();
  await fleet.cli(['backup', file]);
  const [tents, sauna] = [await find('tents'), await find('sauna')];
  const split = await fleet.api.post(`/api/questions/${sauna.id}/split`).send({ turnIds: [sauna.askings[0].turnId] });
  for (const { id } of [tents, split.body])
    await fleet.api.post(`/api/questions/${id}/answer`).send({ text: 'By the lake.' }).expect(200);
  await fleet.settled();

  await Promise.all([fleet.stop(), fleet.leaveDatabase()]);
  expect((await fleet.cli(['restore', file, '--force'])).stderr).toBe('');
  await fleet.up();
  await fleet.api.post(`/api/questions/${tents.id}/answer`).send({ text: 'By the lake.' }).expect(409);
  expect(await find('sauna')).toMatchObject({ state: 'open', count: 1 });
  await fleet.settled();
  expect(group.texts.filter((text) => text.includes('By the lake.'))).toHaveLength(2);
});
