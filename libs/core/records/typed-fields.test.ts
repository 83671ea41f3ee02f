import fc from 'fast-check';
import { column, defineCollection, parseFields } from '#records';

const GEAR = defineCollection({ fields: { name: column.text(), owner: column.alias(column.text(), 'lent by') } });

test('fields are named in any order, by any of their names, once', () => {
  expect(parseFields(GEAR, 'Lent by=Wren | Amp: the big one', ['name'])).toEqual({
    owner: 'Wren ',
    name: ' Amp: the big one',
  });
  expect(() => parseFields(GEAR, 'owner: Wren; lent by: Theo')).toThrow('The owner is given twice.');
});

const JOBS = defineCollection({
  fields: {
    title: column.alias(column.text(), 'name'),
    owner: column.text(),
    due: column.day(),
    status: column.choice(['open', 'done']),
    sprint: column.count(),
    notes: column.notes(),
  },
});
const parse = (typed) =>
  Object.fromEntries(Object.entries(parseFields(JOBS, typed, ['title'])).map(([name, text]) => [name, text.trim()]));

test.each([
  ['Posters, owner: Wren, due: Oct 3, 2031', { title: 'Posters', owner: 'Wren', due: 'Oct 3, 2031' }],
  ['Posters owner: Wren status: done', { title: 'Posters', owner: 'Wren', status: 'done' }],
  ['Posters; due Friday; done', { title: 'Posters', due: 'Friday', status: 'done' }],
  ['Posters; notes: ask, owner: unknown', { title: 'Posters', notes: 'ask, owner: unknown' }],
  ['Tape; owner of the shop knows', { title: 'Tape; owner of the shop knows' }],
  ['Check sprint: planning', { title: 'Check sprint: planning' }],
  ['Meet the owner: bring keys', { title: 'Meet the owner: bring keys' }],
  ['Fix battle status: it shows twice', { title: 'Fix battle status: it shows twice' }],
  ['Pick a band name: short', { title: 'Pick a band name: short' }],
  ['“Rent due: pay; soon”; owner: Bo', { title: 'Rent due: pay; soon', owner: 'Bo' }],
])('%s is read as people mean it', (typed, fields) => {
  expect(parse(typed)).toEqual(fields);
});

test('a misspelled label does not end up in the title', () => {
  expect(() => parse('Posters; ownr: Wren')).toThrow('There is no field "ownr". Do you mean owner?');
});

test('no word of an unnamed field is lost, whatever separates them', () => {
  const words = (text = '') => text.match(/[^\s;|]+/g);
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('a', 'b', ' ', ';', '|', '\n', ':', '=') }), (typed) => {
      const { name, owner } = parseFields(GEAR, `${typed}; owner:Wren`, ['name']);
      expect([words(name), owner]).toEqual([words(typed), 'Wren']);
    }),
    { seed: 7 },
  );
});
