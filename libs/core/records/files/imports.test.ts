import { recordsOf, startFleet } from '#testkit';

let fleet, budget, tasks;
beforeAll(async () => {
  fleet = await startFleet();
  [budget, tasks] = ['budget', 'tasks'].map((name) => recordsOf(fleet, `zao-stock/${name}`));
});
afterAll(() => fleet.close());
beforeEach(() => Promise.all([budget.clear(), tasks.clear()]));

const sheet = (...rows) => ['Name,Amount,Kind', ...rows].join('\n');
const amounts = async () => (await budget.rows()).map(({ name, amount }) => `${name} ${amount}`);

test('an updated sheet with no ids changes the records of the same name, in its own columns', async () => {
  await budget.upload(sheet('Tents,1200,Expense', 'Stage,300,Expense'));
  const [{ id }] = await budget.rows();
  await fleet.api.patch(`${budget.path}/${id}`).send({ fields: { status: 'paid' } });

  const { summary } = await budget.upload(
    sheet('Ice,5,Expense', 'Stage,300,Expense', 'Tents,1350,Expense', 'Tents,9,Income'),
  );
  expect(summary).toContain('2 added, 1 changed, 1 already there');
  expect(summary).toContain(`Row 4: #${id} Tents: amount 1200.00 → 1350.00`);
  expect((await budget.rows())[0]).toMatchObject({ amount: '1350.00', status: 'paid' });

  await budget.upload(sheet('Stage,40,Expense'), { addOnly: true });
  expect(await amounts()).toEqual(['Tents 1350.00', 'Stage 300.00', 'Ice 5.00', 'Tents 9.00', 'Stage 40.00']);
});

test('records of one name are told apart by their other fields, or the row is refused', async () => {
  await budget.upload('Name,Amount,Kind,Due\nJar,5,Income,2031-01-01\nJar,6,Income,2031-02-01');
  await budget.upload('Name,Amount,Kind,Due\nJar,7,Income,2031-02-01');
  expect(await amounts()).toEqual(['Jar 5.00', 'Jar 7.00']);
  expect((await budget.upload(sheet('Jar,8,Income'))).error.message).toMatch(/Row 2: It could be #\d+ or #\d+/);
});

test('a finished task is not moved by a new one of the same name', async () => {
  await tasks.upload('Task,Due,Status\nPosters,2020-01-01,Done');
  await tasks.upload('Task,Due\nPosters,2031-01-01');
  expect(await tasks.rows()).toMatchObject([{ due: '2020-01-01', status: 'done' }, { status: 'open' }]);
});

test('another column is updated in the notes, and the rest of them stays', async () => {
  await budget.upload('Name,Amount,Kind,Notes,Town\nTents,5,Expense,Call first,Bangor');
  await budget.upload('Name,Amount,Kind,Town\nTents,5,Expense,Ellsworth');
  expect(await budget.rows()).toMatchObject([{ notes: 'Call first; Town: Ellsworth' }]);
  const again = await budget.upload('Name,Amount,Kind,Town\nTents,5,Expense,Ellsworth');
  expect(again.summary).toContain('0 added, 0 changed, 1 already there');
});

test('an old export brings back a removed record only on request', async () => {
  await budget.upload(sheet('Tents,1200,Expense', 'Stage,300,Expense'));
  const old = (await fleet.api.get(`${budget.path}/export`)).body.text;
  const [{ id }] = await budget.rows();
  await fleet.api.delete(`${budget.path}/${id}`);

  expect((await budget.upload(old)).summary).toContain(
    `Row 2: #${id} "Tents" was removed after this file was exported.`,
  );
  expect(await amounts()).toEqual(['Stage 300.00']);
  await budget.upload(old, { restoreRemoved: true });
  expect(await amounts()).toEqual(['Tents 1200.00', 'Stage 300.00']);
});

test('a preview changes nothing, and its import does only what it showed, once', async () => {
  const file = sheet('Tents,1200,Expense');
  const preview = await budget.upload(file, { preview: true });
  expect(preview).toMatchObject({
    ready: true,
    added: { count: 1, first: [{ row: 2, text: '$1,200 commitment · Tents' }] },
  });
  expect(await amounts()).toEqual([]);

  await budget.upload(sheet('Tents,7,Expense'));
  expect((await budget.upload(file, { expect: preview.digest })).error.message).toContain('changed since the preview');
  const { digest } = await budget.upload(file, { preview: true });
  expect((await budget.upload(file, { expect: digest })).changed.count).toBe(1);
  expect((await budget.upload(file, { expect: digest })).error.message).toContain('already imported');
});

test("a preview shows a skill's own refusal", async () => {
  const preview = await recordsOf(fleet, 'magnetiq/activations').upload('Magnet,Name\nNo such,Drop', { preview: true });
  expect(preview).toMatchObject({ ready: false, summary: expect.stringContaining('there is no Magnet called') });
});

test('imports are undone in turn, and a later change is kept', async () => {
  const undo = async ({ id }) => (await fleet.api.post(`${budget.path}/imports/${id}/undo`)).body;
  const first = await budget.upload(sheet('Tents,1,Expense', 'Stage,2,Expense'));
  const second = await budget.upload(sheet('Tents,10,Expense', 'Ice,30,Expense'));
  const [, stage] = await budget.rows();
  await fleet.api.patch(`${budget.path}/${stage.id}`).send({ fields: { amount: 20 } });

  expect((await undo(second)).summary).toContain('1 removed, 1 changed back.');
  expect(await amounts()).toEqual(['Tents 1.00', 'Stage 20.00']);
  expect((await undo(first)).summary).toContain(`changed since: #${stage.id}.`);
  expect(await amounts()).toEqual(['Stage 20.00']);
  expect((await undo(first)).error.code).toBe('not_found');
});

test('the CLI names the flags that a file needs, takes them, reports what it chose, and undoes', async () => {
  const file = fleet.write('plan.csv', 'Posten,Cost,Due\nTents,1200,3/4/2031');
  const run = (...args) => fleet.cli(['import', 'zao-stock/budget', ...args]);
  const mapped = ['--column', 'Posten=name', '--default', 'kind=expense', file];
  expect(await run(...mapped)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--day-first or --month-first'),
  });

  expect((await run(...mapped, '--day-first', '--preview')).stdout).toContain('Row 2: $1,200 commitment · Tents');
  expect(await amounts()).toEqual([]);
  expect((await run(...mapped, '--month-first')).stdout).toContain('Dates such as "3/4/2031" are read month first.');
  expect(await budget.rows()).toMatchObject([{ due: '2031-03-04' }]);
  expect((await run('--undo')).stdout).toContain('Undid the import of plan.csv: 1 removed');
}, 120_000);

test("an amount from before a change of the fleet's currency survives its own export", async () => {
  await budget.upload(sheet('Tents,1200,Expense'));
  const data = {
    ...(await fleet.db.recordRow.findFirst({ where: { collection: 'budget' } })).data,
    amount: '1200.00 EUR',
  };
  await fleet.db.recordRow.updateMany({ where: { collection: 'budget' }, data: { data } });
  const { text } = (await fleet.api.get(`${budget.path}/export`)).body;
  expect((await budget.upload(text)).summary).toContain('0 added, 0 changed, 1 already there');
});
