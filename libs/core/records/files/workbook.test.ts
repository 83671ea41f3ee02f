import { strToU8, zipSync } from 'fflate';
import { recordsOf, startFleet } from '#testkit';

let fleet, budget;
beforeAll(async () => {
  fleet = await startFleet();
  budget = recordsOf(fleet, 'zao-stock/budget');
});
afterAll(() => fleet.close());
beforeEach(() => budget.clear());

const date = (serial) => ({ xml: ` s="1"><v>${serial}</v>` });
const formula = (value, type = 'n') => ({ xml: ` t="${type}"><f>B1/3</f><v>${value}</v>` });

function cellXml(cell, address) {
  if (cell === null) return `<c r="${address}" s="0"/>`;
  const rest = typeof cell === 'string' ? ` t="inlineStr"><is><t>${cell}</t></is>` : (cell.xml ?? `><v>${cell}</v>`);
  return `<c r="${cell.address ?? address}"${rest}</c>`;
}

function workbook(sheets, { date1904 = '0', merged = [] as string[], format = '0.00' } = {}) {
  const each = (xml) =>
    Object.keys(sheets)
      .map((name, index) => xml(index + 1, name))
      .join('');
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const parts = {
    'xl/workbook.xml': `<workbook><workbookPr date1904="${date1904}"/><sheets>${each((n, name) => `<sheet name="${name}" sheetId="${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((n) => `<Relationship Id="r${n}" Type="${type}/worksheet" Target="worksheets/sheet${n}.xml"/>`)}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${format}"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
  };
  Object.values(sheets).forEach((rows, index) => {
    const xml = rows.map(
      (cells, row) => `<row>${cells.map((cell, at) => cellXml(cell, `${'ABCDEF'[at]}${row + 1}`)).join('')}</row>`,
    );
    parts[`xl/worksheets/sheet${index + 1}.xml`] =
      `<worksheet><sheetData>${xml.join('')}</sheetData>${merged.map((ref) => `<mergeCell ref="${ref}"/>`).join('')}</worksheet>`;
  });
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
}

const upload = (book, choices, table = budget) => table.upload(book, { name: 'plan.xlsx', ...choices });

test('the sheet that fits is read, under its title, with its dates and the values of its formulas', async () => {
  const book = workbook({
    'Read me': [['Fill in the other tabs']],
    Expenses: [
      ['Festival budget'],
      ['Item', 'Cost', 'Due'],
      ['Tents', formula(333.333), date(46480)],
      ['Ice', 1.005],
      ['Total', formula(334.338)],
    ],
    Income: [
      ['Sponsor', 'Amount'],
      ['Mill', 50],
    ],
  });
  expect((await upload(book)).summary).toContain('Only the sheet "Expenses" is read, not "Read me", "Income".');
  await upload(book, { sheet: 'income' });
  expect(await budget.rows()).toMatchObject([
    { name: 'Tents', amount: '333.33', kind: 'commitment', due: '2027-04-03' },
    { name: 'Ice', amount: '1.01' },
    { name: 'Mill', kind: 'pledge' },
  ]);
  expect((await upload(book, { sheet: 'Other' })).error.message).toContain(
    'There is no sheet "Other". It has "Read me"',
  );
});

test.each([
  ['0', 46480],
  ['1', 45018],
  ['true', 45018],
])('a date beside a time is one moment (1904 calendar: %s)', async (date1904, day) => {
  const battles = recordsOf(fleet, 'wavewarz/battles');
  await battles.clear();
  const rows = [
    ['Battle', 'Date', 'Time (UTC)'],
    ['Kai vs Juno', date(day), date(0.8333333333)],
  ];
  await upload(workbook({ Sheet1: rows }, { date1904 }), {}, battles);
  expect(await battles.rows()).toMatchObject([{ starts: '2027-04-03T20:00:00.000Z' }]);
});

test('a cell that is merged over several rows counts for each of them, unless it is an amount', async () => {
  const rows = [
    ['Type', 'Item', 'Cost', 'Due'],
    ['Expense', 'Tents', 5, date(46480)],
    [null, 'Stage', 7, null],
    [null, 'Ice', null, null],
  ];
  const { summary } = await upload(workbook({ Plan: rows }, { merged: ['A2:A4', 'C3:C4', 'D2:D3'] }), {
    skipBadRows: true,
  });
  expect(summary).toContain('Row 4: The amount is missing');
  expect((await budget.rows())[1]).toMatchObject({ name: 'Stage', kind: 'commitment', due: '2027-04-03' });
});

test.each([
  ['#DIV/0!', formula('#DIV/0!', 'e')],
  ['#UNCALCULATED!', formula('')],
])('a formula that gives %s is no empty cell', async (shown, cell) => {
  const book = workbook({
    Expenses: [
      ['Item', 'Cost', 'Due'],
      ['Tents', 5, cell],
    ],
  });
  expect((await upload(book)).error.message).toContain(`Row 2: due: The cell shows ${shown}`);
});

test.each([
  ['is damaged', () => workbook({ A: [['Item']] }).subarray(0, 200), 'not a workbook that I can open'],
  ['unpacks to 65 MiB', () => workbook({ A: [['a'.repeat(65 * 2 ** 20)]] }), 'larger than 64 MiB'],
  [
    'has one cell in the far corner',
    () => workbook({ A: [[{ address: 'XFD1048576', xml: '><v>1</v>' }]] }),
    'too much memory',
  ],
])(
  'a workbook that %s is refused, and the next one is read',
  async (_, make, words) => {
    expect((await upload(make())).error.message).toContain(words);
    expect(
      (
        await upload(
          workbook({
            Income: [
              ['Name', 'Amount'],
              ['Mill', 5],
            ],
          }),
        )
      ).summary,
    ).toContain('1 added');
  },
  60_000,
);

const formatted = (format) =>
  workbook(
    {
      Expenses: [
        ['Item', 'Cost'],
        ['Ice', { xml: ' s="2" t="n"><f>97/8</f><v>12.125</v>' }],
      ],
    },
    { format },
  );

test.each(['#,##0.00\\ [$€-407]', '&quot;£&quot;#,##0.00', '[$CHF]\\ #,##0', '0.00\\ &quot;ETH&quot;', '0 &#8364;'])(
  'an amount that is shown as %s is not dollars',
  async (format) => {
    expect((await upload(formatted(format))).error.message).toContain('is not an amount in dollars');
  },
);

test.each(['_(&quot;$&quot;* #,##0.00_);_(&quot;$&quot;* \\(#,##0.00\\)', '[$$-409]#,##0.00', '[$-407]0.00_€;[Red]0'])(
  'an amount that is shown as %s is dollars',
  async (format) => {
    await upload(formatted(format));
    expect(await budget.rows()).toMatchObject([{ amount: '12.13' }]);
  },
);
