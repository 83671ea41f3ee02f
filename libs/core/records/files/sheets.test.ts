// Sheets as organisers make them in Excel, Google Sheets and Numbers. Each is imported into an empty table.
import fc from 'fast-check';
import { recordsOf, startFleet } from '#testkit';

let fleet;
beforeAll(async () => {
  fleet = await startFleet();
});
afterAll(() => fleet.close());

async function imported(name, content, choices) {
  const table = recordsOf(fleet, name);
  await table.clear();
  const report = await table.upload(content, choices);
  return { said: report.summary ?? report.error.message, rows: await table.rows() };
}

const line = (name, amount, more) => ({ name, amount, kind: 'commitment', ...more });
const pledge = (name, amount, more) => line(name, amount, { kind: 'pledge', ...more });
const TWO_LINES = [line('Tents', '1200.00'), line('Stage', '300.00')];
const TWO_ROWS = 'Name,Amount,Kind\nTents,1200,Expense\nStage,300,Expense\n';

test.each([
  ['a totals row with a kind', `${TWO_ROWS}Total,1500,Expense`, TWO_LINES, 'Row 4: It is a total ("Total")'],
  ['a total that is out of date', `${TWO_ROWS},,\nGRAND TOTAL:,"$1,450.00",`, TWO_LINES, 'Row 5: It is a total'],
  ['a total with no label', `${TWO_ROWS},1500,`, TWO_LINES, '1 skipped'],
  ['a total in its own words', `${TWO_ROWS}Total for the weekend,1500,Expense`, TWO_LINES, '1 skipped'],
  ['a total on top', 'Name,Amount,Kind\nTotal,1500,\nTents,1200,Expense\nStage,300,Expense', TWO_LINES, 'Row 2: It is'],
  ['a footnote', `${TWO_ROWS}\nPrices include tax`, TWO_LINES, 'Row 5: It is a heading or a note'],
  ['a vendor called Total', `${TWO_ROWS}Total Wine,90,Expense`, [...TWO_LINES, line('Total Wine', '90.00')], '3 added'],
  [
    'sections, subtotals and a balance',
    'Item,Amount\nINCOME,\nHarbor Bank,2000\nTotal income,2000\n,\nEXPENSES,\nTents,1200\nStage,300\nSubtotal,1500\nNet,500',
    [pledge('Harbor Bank', '2000.00'), ...TWO_LINES],
    'The kind is taken from the title "EXPENSES" (rows 7, 8)',
  ],
  [
    'a column each for income and expenses',
    'Description,Income,Expenses\nHarbor Bank,"2,000",\nTents, $-   ,1200\nTotals,2000,1200',
    [pledge('Harbor Bank', '2000.00'), line('Tents', '1200.00')],
    '"Description" is name',
  ],
  [
    'Item beside Vendor',
    'Item,Vendor,Cost,Type\nTents,Alder Tents,1200,Expense',
    [line('Tents', '1200.00', { notes: 'Vendor: Alder Tents' })],
    'Kept in the notes: "Vendor"',
  ],
  [
    'a quantity, a price and a total',
    '#,Item,Qty,Cost,Total,Type\n1,Tents,3,$400.00,"$1,200.00",Expense',
    [line('Tents', '1200.00', { notes: 'Qty: 3; Cost: $400.00' })],
    'Left out: "#"',
  ],
  [
    'the Accounting format',
    'Name, Amount ,Kind\nDonated stage, $-   ,Expense\nTents," $1,200.00 ",Expense\nIce, -   ,Expense',
    [line('Donated stage', '0.00'), line('Tents', '1200.00'), line('Ice', '0.00')],
    '3 added',
  ],
  [
    'computed amounts',
    'Name,Amount,Kind\nA third,333.3333333,Expense\nTwo thirds,666.6666667,Expense\nAn eighth,12.125,Expense',
    [line('A third', '333.33'), line('Two thirds', '666.67'), line('An eighth', '12.13')],
    'rounded to whole cents (rows 2, 3, 4)',
  ],
  [
    'semicolons and decimal commas',
    'sep=;\nName;Amount;Kind;Due\nZelte;1.200;Expense;03.04.2031\nEis;49,5;Expense;\nSumme;1.249,50;;',
    [line('Zelte', '1200.00', { due: '2031-04-03' }), line('Eis', '49.50')],
    'are read with a decimal comma',
  ],
  [
    'amounts and dates to be decided',
    'Name,Amount,Kind,Due\nTents,1200,Expense,TBD\nSound,TBD,Expense,',
    [line('Tents', '1200.00', { due: null })],
    'Row 3: "Sound" has no amount yet',
  ],
  [
    'checkboxes, and the unused rows of a template',
    'Sponsor,Amount ($),Type,Paid?\nMill,50,Income,TRUE\nBank,70,Income,FALSE\n,$0.00,,FALSE',
    [pledge('Mill', '50.00', { status: 'paid' }), pledge('Bank', '70.00', { status: 'open' })],
    'an unused row',
  ],
  [
    'a second header in other words',
    'Sponsor,Amount,Type\nMill,50,Income\n\nVendor,Cost,Type\nTents,1200,Expense',
    [pledge('Mill', '50.00'), line('Tents', '1200.00')],
    'The header is repeated (row 4)',
  ],
  [
    'a column of currencies',
    'Name,Currency,Amount,Kind\nTents,USD,1200,Expense\nStage,,300,Expense',
    TWO_LINES,
    '2 added',
  ],
  ['amounts in thousands', 'Name,Amount ($000),Kind\nTents,1.2,Expense\nStage,0.3,Expense', TWO_LINES, '2 added'],
  [
    'day numbers',
    'Name,Amount,Kind,Due\nIce,5,Expense,46480',
    [line('Ice', '5.00', { due: '2027-04-03' })],
    'day numbers',
  ],
])('a budget with %s', async (_, content, rows, words) => {
  expect(await imported('zao-stock/budget', content)).toMatchObject({ rows, said: expect.stringContaining(words) });
});

test.each([
  [
    'contacts',
    'Last Name,First Name,E-mail\nAlder,Wren,w@example.org\n,Ivo,',
    [{ name: 'Wren Alder', email: 'w@example.org' }, { name: 'Ivo' }],
  ],
  ['contacts', 'Name,Contact,Phone\nAlder Tents,Wren,555-0142', [{ name: 'Alder Tents', notes: 'Contact: Wren' }]],
  [
    'contacts',
    'First Name,Middle Name,Last Name,Organization Name,E-mail 1 - Value,Phone 1 - Value\nWren,J,Alder,Mill,w@example.org,+1 555 0142',
    [{ name: 'Wren J Alder', company: 'Mill', email: 'w@example.org', phone: '+1 555 0142' }],
  ],
  [
    'contacts',
    'Company Name,Contact Name,Cell\nTotal,Total Recall,0155 0142',
    [{ name: 'Total Recall', company: 'Total', phone: '0155 0142' }],
  ],
  [
    'contacts',
    'Name,Email,Email,\nZoë,a@example.org,b@example.org,VIP',
    [{ notes: 'Email (column C): b@example.org; column D: VIP' }],
  ],
  ['contacts', `Name,Key\nWren,ghp_${'a1'.repeat(18)}`, [{ name: 'Wren', notes: null }]],
  [
    'contacts',
    Buffer.from('Name,Company\r\nZo\xeb Marsh,Caf\xe9 Nord\r\n', 'latin1'),
    [{ name: 'Zoë Marsh', company: 'Café Nord' }],
  ],
  ['tasks', 'Task,Description,Notes\nPosters,Hang them,Main St', [{ title: 'Posters', notes: 'Hang them; Main St' }]],
  ['tasks', 'Table 1\n#,Task name,Responsible\n1,Posters,Wren\n2,,', [{ title: 'Posters', owner: 'Wren' }]],
  [
    'tasks',
    'ID,Task,Due date,Due time\nT-01,Posters,12/25/2031,5pm',
    [{ title: 'Posters', due: expect.stringMatching(/^2031-12-25T17:00/) }],
  ],
  ['tasks', 'Done,To do\nTRUE,Posters\nFALSE,Signs\nFALSE,', [{ status: 'done' }, { title: 'Signs', status: 'open' }]],
  [
    'tasks',
    'Task,Owner\nTotal the receipts,Wren\nSigns,TBD\n,\nTotal,2',
    [{ title: 'Total the receipts' }, { owner: 'TBD' }],
  ],
  [
    'tasks',
    'Task,Owner\nSETUP,\nPosters,Wren\nRSVP,\nIce,Ivo\n,\nWeek 2,\nSigns,Ivo\nAfterwards:,\nSweep,Wren\nThank Ivo,',
    ['Posters', 'RSVP', 'Ice', 'Signs', 'Sweep', 'Thank Ivo'].map((title) => ({ title })),
  ],
  ['contacts', Buffer.from('Name\r\n\x8eR\x93c\x91\xbe\x98Y\r\n', 'latin1'), [{ name: '山田太郎' }]],
  ['tasks', 'Task\nPosters\n"Signs, big"\nTotal: 2 tasks', [{ title: 'Posters' }, { title: 'Signs, big' }]],
  [
    'tasks',
    'Task\tDue\tStatus\nPosters\tn/a\t-\nSigns\t3-Apr-31\tIn Progress',
    [
      { due: null, status: 'open' },
      { due: '2031-04-03', status: 'doing' },
    ],
  ],
])('the %s in %j', async (collection, content, rows) => {
  expect(await imported(`zao-stock/${collection}`, content)).toMatchObject({
    rows,
    said: expect.stringContaining('added'),
  });
});

test.each([
  ['Battle,Date,Time\nKai vs Juno,7/14/2031,8:00 PM EDT'],
  ['Start time (PT),Artist 1,Artist 2,Date\n17:00,Kai,Juno,2031-07-14'],
  ['Battle,Date,Time (Pacific)\nKai vs Juno,7/14/2031,5pm'],
  ['Battle,Date,Time,Time zone\nKai vs Juno,7/14/2031,5pm,PT'],
  ['Battle,Start,Date\nKai vs Juno,8pm ET,14-Jul-31'],
  ['Matchup;Date & Time (UTC)\nKai vs Juno;15.07.2031 00:00\nWren vs Ivo;TBA'],
])('the battle in %j', async (content) => {
  const { rows } = await imported('wavewarz/battles', content);
  expect(rows).toMatchObject([{ artists: 'Kai vs Juno', starts: '2031-07-15T00:00:00.000Z' }]);
});

test('a time without its date is refused', async () => {
  const { said } = await imported('wavewarz/battles', 'Battle,Date,Time\nKai vs Juno,2031-07-14,8pm\nWren vs Ivo,,9pm');
  expect(said).toContain('Row 3: starts: "9pm" has no date.');
});

test('activations take their Magnet from a default', async () => {
  const sheet = 'Activation,Start Date,End Date,Cancelled?\nZine drop,1/6/2031,30/6/2031,✓';
  expect((await imported('magnetiq/activations', sheet)).said).toContain('No column holds the magnet');
  expect((await imported('magnetiq/activations', sheet, { defaults: { magnet: 'Fractal OG' } })).rows).toMatchObject([
    { magnet: 'Fractal OG', name: 'Zine drop', starts: '2031-06-01', ends: '2031-06-30', cancelled: true },
  ]);
});

test.each([
  [
    'Name,Amount,Kind,Due\nA,1,Expense,3/4/2031',
    'day or the month first',
    { dates: 'day first' },
    { due: '2031-04-03' },
  ],
  ['Name;Amount;Kind\nA;1.200;Expense', 'decimal mark', { decimal: 'comma' }, { amount: '1200.00' }],
  ['Item,Qty,Price,Kind\nTents,2,$400,Expense', 'for each of "Qty"', { prices: 'each' }, { amount: '800.00' }],
  ['Item,Qty,Cost,Kind\nTents,2,$400,Expense', 'for each of "Qty"', { prices: 'total' }, { amount: '400.00' }],
  ['Name,Amount\nA,1', 'No column holds the kind', { defaults: { kind: 'pledge' } }, { kind: 'pledge' }],
  [
    'Name,Amount,Kind\nA,1,Expense\nB,#REF!,Expense',
    'Row 3: amount: The cell shows #REF!',
    { skipBadRows: true },
    { name: 'A' },
  ],
  [
    'Planung\nPosten;Betrag\nZelte;12,50',
    'No row names the columns',
    { columns: { Posten: 'name', betrag: 'amount' }, defaults: { kind: 'expense' } },
    line('Zelte', '12.50'),
  ],
])('%j is not guessed at, and imports once it is answered', async (content, words, choices, row) => {
  expect(await imported('zao-stock/budget', content)).toEqual({ rows: [], said: expect.stringContaining(words) });
  expect((await imported('zao-stock/budget', content, choices)).rows).toMatchObject([row]);
});

test.each([
  ['Name,Cost (EUR),Kind\nA,100,Expense'],
  ['Name,Amount (euros),Kind\nA,100,Expense'],
  ['Name,Amount (USDC),Kind\nA,100,Expense'],
  ['Name,Cost (CAD),Kind\nA,$100,Expense'],
  ['Name,Amount,Currency,Kind\nA,100,EUR,Expense'],
  ['Name,Currency,Income,Expense\nA,ETH,,0.5'],
  ['Name,Amount €,Kind\nA,100,Expense'],
  ['Name,Amount,Kind\nA,(100.00),Expense'],
  ['Name,Amount,Kind\nA,2 x 400.00,Expense'],
  ['Name,Income,Expense\nA,100,50'],
])('the amount in %j is refused', async (content) => {
  expect(await imported('zao-stock/budget', content)).toEqual({
    rows: [],
    said: expect.stringContaining('Row 2: amount'),
  });
});

test('an unknown column of a public collection is named, and stored nowhere', async () => {
  const { said, rows } = await imported('zao-stock/tasks', 'Task,Owner phone,Private notes\nIce,555 0142,unreliable');
  expect(said).toContain('Left out: "Owner phone", "Private notes".');
  expect(rows).toMatchObject([{ title: 'Ice', owner: null, notes: null }]);
});

test('a date without a year is the nearest one', async () => {
  const days = [-170, -20, -3, 3, 170].map((ahead) => new Date(Date.now() + ahead * 86_400_000));
  const rows = days.flatMap((day) => {
    const [date, month] = [day.getUTCDate(), day.toLocaleString('en-US', { month: 'short', timeZone: 'UTC' })];
    return [`${date}-${month}`, `${month} ${date}`, `${day.getUTCMonth() + 1}/${date}`];
  });
  const sheet = ['Task,Due', ...rows.map((due) => `On ${due},${due}`)].join('\n');
  const result = await imported('zao-stock/tasks', sheet, { dates: 'month first' });
  expect(result.rows.map(({ due }) => due)).toEqual(
    days.flatMap((day) => Array(3).fill(day.toISOString().slice(0, 10))),
  );
  expect(result.said).toContain('Dates without a year are read as the nearest');
});

test.each(['en-US', 'de-DE', 'fr-FR', 'de-CH'])('amounts keep every digit as %s writes them', async (locale) => {
  const cents = [
    4950,
    ...fc.sample(
      fc.oneof(
        fc.nat(1e10),
        fc.nat(2000).map((n) => n * 100),
      ),
      { seed: 14, numRuns: 200 },
    ),
  ];
  const sheet = [
    'Name;Amount;Kind',
    ...cents.map((n, row) => `Line ${row};${(n / 100).toLocaleString(locale)};Expense`),
  ];
  const { rows } = await imported('zao-stock/budget', sheet.join('\n'));
  expect(rows.map(({ amount }) => amount)).toEqual(cents.map((n) => (n / 100).toFixed(2)));
});

test('"12,125" beside "49,50" is not taken for thousands', async () => {
  const sheet = 'Name;Amount;Kind\nA;12,125;Expense\nB;49,50;Expense';
  expect(await imported('zao-stock/budget', sheet)).toEqual({ rows: [], said: expect.stringContaining('a fraction') });
  const { rows } = await imported('zao-stock/budget', sheet, { decimal: 'comma' });
  expect(rows).toMatchObject([{ amount: '12.13' }, { amount: '49.50' }]);
});

test.each([
  ['Windows-1251', '\xc8\xe2\xe0\xed', 'Line 2 is not readable text'],
  ['Windows-1251, with a short name', '\xce\xeb\xff', 'Line 2 is not readable text'],
  ['GBK', '\xd5\xc5\xce\xb0', 'Line 2 is not readable text'],
  ['Windows-1250', 'Dvo\xf8\xe1k', 'If "Dvoøák" is misspelt'],
])('a sheet in %s is not garbled in silence', async (_, name, words) => {
  expect((await imported('zao-stock/contacts', Buffer.from(`Name\n${name}`, 'latin1'))).said).toContain(words);
});

test("a day alone keeps the record's time", async () => {
  await imported('zao-stock/tasks', 'Task,Due\nIce,2031-07-04 21:00\nSigns,2031-07-04 21:00');
  const tasks = recordsOf(fleet, 'zao-stock/tasks');
  const { summary } = await tasks.upload('Task,Due\nIce,2031-07-04\nSigns,2031-12-05');
  expect(summary).toContain('0 added, 1 changed, 1 already there');
  expect((await tasks.rows()).map(({ due }) => due.slice(0, 16))).toEqual(['2031-07-04T21:00', '2031-12-05T21:00']);
});

test('a sheet of 2 MB is taken through the API', async () => {
  const rows = Array.from({ length: 500 }, (_, row) => `Task ${row},${'Some words. '.repeat(330)}`);
  expect((await imported('zao-stock/tasks', `Task,Remarks\n${rows.join('\n')}`)).said).toContain('500 added');
});
