import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { startFleet } from '#testkit';

let fleet;
beforeAll(async () => {
  fleet = await startFleet();
});
afterAll(() => fleet.close());

const at = (collection) => `/api/records/zao-stock/${collection}`;
const upload = async (collection, content, name = 'sheet.csv') =>
  (await fleet.api.post(`${at(collection)}/import`).send({ name, base64: Buffer.from(content).toString('base64') }))
    .body;
const exported = async (collection, format) =>
  (await fleet.api.get(`${at(collection)}/export`).query({ format })).body.text;
const rowsOf = async (collection) => JSON.parse(await exported(collection, 'json'));
const clear = () => fleet.db.recordRow.deleteMany({ where: { bot: 'zao-stock' } });
beforeEach(clear);

test('the API adds, pages, changes and removes, and refuses a stale change', async () => {
  const added = await Promise.all(
    ['a', 'b', 'c'].map(async (title) => (await fleet.api.post(at('tasks')).send({ fields: { title } })).body),
  );
  expect(new Set(added.map(({ id }) => id)).size).toBe(3);
  const first = (await fleet.api.get(at('tasks')).query({ limit: 2 })).body;
  const second = (await fleet.api.get(at('tasks')).query({ limit: 2, cursor: first.next })).body;
  expect([first.total, first.items.length, second.items.length, second.next]).toEqual([3, 2, 1, null]);

  const path = `${at('tasks')}/${added[0].id}`;
  const change = (fields, version) => fleet.api.patch(path).send({ fields, version });
  expect((await change({ owner: 'Wren' }, 1)).body).toMatchObject({
    version: 2,
    fields: { title: 'a', owner: 'Wren' },
  });
  expect((await change({ owner: 'Wren' })).body.version).toBe(2);
  expect((await change({ owner: 'Theo' }, 1)).status).toBe(409);
  expect((await change({ colour: 'red' })).status).toBe(400);
  expect((await change({ notes: `ghp_${'a1'.repeat(18)}` })).text).toContain('secret');
  expect([(await fleet.api.delete(path)).status, (await fleet.api.delete(path)).status]).toEqual([200, 404]);
  expect((await fleet.api.get('/api/records/zoe/tasks')).status).toBe(404);
});

test.each([
  ['commas', 'name,amount,kind,due\nCafé,"$1,234.50",pledge,2027-04-03\nTents,80,commitment,2027-04-25\n'],
  [
    'a title, semicolons and day-first dates',
    '\ufeffBudget 2027;;;\r\n;;;\r\n Name ;AMOUNT;Type;Due date;\r\nCafé;1.234,50;Pledged;03.04.2027;\r\n;;;\r\nTents;80;Committed;25.04.2027;',
  ],
  [
    'UTF-16, tabs and month-first dates',
    Buffer.from(
      '\ufeffname\tamount\tkind\tdue\nCafé\t1234.5\tpledge\t4/3/27\nTents\t80\tcommitment\t4/25/27',
      'utf16le',
    ),
  ],
])('a sheet with %s reads the same', async (_, content) => {
  await upload('budget', content);
  expect(await rowsOf('budget')).toMatchObject([
    { name: 'Café', amount: '1234.50', kind: 'pledge', due: '2027-04-03' },
    { name: 'Tents', amount: '80.00', kind: 'commitment', due: '2027-04-25' },
  ]);
});

test.each([
  ['Bank,lots,pledge', 'Row 3: amount: "lots" is not an amount'],
  ['Bank,1,200,pledge,', 'Row 3: kind'],
  ['Bank,5,pledge,,stray', 'Row 3: "stray" is under no heading'],
  ['Bank,5,pledge,3/4/2027', 'Row 3: due: By "3/4/2027", do you mean'],
  [',5,pledge', 'Row 3: The name is missing'],
  ['"Bank,5,pledge', 'Row 3 has a quotation mark'],
  [Buffer.from('Caf\0,5,pledge'), 'Line 3 is not readable text'],
])('the bad row %s is named, and nothing is imported', async (row, words) => {
  const { error } = await upload(
    'budget',
    Buffer.concat([Buffer.from('name,amount,kind,due\nMill,5,pledge,\n'), Buffer.from(row)]),
  );
  expect(error.message).toContain(words);
  expect(await rowsOf('budget')).toEqual([]);
});

test('a second import adds nothing, and an old export does not undo a later change', async () => {
  const sheet = 'name,amount,kind\nJar,5,pledge\nJar,5,pledge\n';
  expect((await upload('budget', sheet)).summary).toContain('2 added');
  expect((await upload('budget', sheet)).summary).toContain('0 added, 0 changed, 2 already there');

  const old = await exported('budget', 'csv');
  expect((await upload('budget', old.replace('5.00', '7'))).summary).toContain('1 changed');
  expect((await upload('budget', old)).error.message).toContain('has changed since this file was exported');
});

test("a sheet's own numbering does not overwrite other records", async () => {
  await upload('tasks', 'id,title\n1,Ice\n');
  expect((await upload('tasks', 'ID,Task\n1,Posters\n')).error.message).toContain('Row 2: #1 is "Ice".');
  expect((await upload('tasks', 'id,title,owner\n1,Ice,Wren\n')).summary).toContain('1 changed');
});

test("other columns are kept in a private record's notes, and never put in a public one's", async () => {
  await upload('contacts', 'Name,Town,Notes,Shirt\nZoë,Ellsworth,mornings,\n');
  expect(await rowsOf('contacts')).toMatchObject([{ name: 'Zoë', notes: 'mornings; Town: Ellsworth' }]);
  await upload('tasks', 'Task,Phone\nIce,555 0142\n');
  expect(await rowsOf('tasks')).toMatchObject([{ title: 'Ice', notes: null }]);
});

test('any text survives an export and an import, and is never a formula', async () => {
  const texts = fc.sample(fc.string({ unit: fc.constantFrom(...Array.from('=+-@\'",;|\t\n a1é')) }), {
    seed: 7,
    numRuns: 300,
  });
  await upload('contacts', JSON.stringify(texts.map((notes) => ({ name: `=${notes}`, notes }))), 'contacts.json');
  const rows = await rowsOf('contacts');
  expect(rows.map(({ notes }) => notes)).toEqual(texts.map((text) => text.trim() || null));

  const csv = await exported('contacts', 'csv');
  const { parse } = await import('csv-parse/sync');
  expect(parse(csv, { bom: true }).flat()).not.toContainEqual(expect.stringMatching(/^[=+\-@\t\r]/));
  await clear();
  await upload('contacts', csv);
  expect(await rowsOf('contacts')).toEqual(rows);
});

test('fleet import and fleet export work beside the running fleet', async () => {
  const file = fleet.write('in.json', JSON.stringify({ tasks: [{ title: 'Ice', due: 'Oct 3 2031', status: 'todo' }] }));
  expect((await fleet.cli(['import', 'zao-stock/tasks', file])).stdout).toContain('1 added');
  await fleet.cli(['export', 'zao-stock/tasks', `${fleet.home}/out.csv`]);
  expect(readFileSync(`${fleet.home}/out.csv`, 'utf8')).toMatch(/\r\n\d+,Ice,,2031-10-03,open,,,1\r\n$/);
});
