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
