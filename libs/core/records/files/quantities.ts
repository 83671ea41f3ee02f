import { Refusal } from '#errors';
import { clip } from '#text';
import { currencyOf, fromCents, toCents } from '../money.js';
import { nameKey } from '../names.js';
import type { Body } from './entries.js';
import type { Findings } from './findings.js';
import { textOf } from './grid.js';
import type { ImportChoices } from './report.js';

const QUANTITY = /^(?:qty|quantity|units|count|howmany|pcs|hours|days|nights)$/;
const WHOLE = /^\d{1,6}$/;

/**
 * Asks whether a price beside a quantity is for one or for all. If it is for one, this gives each row's quantity by its
 * row number.
 */
export function settleQuantities(
  { columns, rows }: Body,
  money: string | undefined,
  answer: ImportChoices['prices'],
  findings: Findings,
): Map<number, string> | undefined {
  const price = columns.find(({ field, isUnit }) => money && field === money && !isUnit);
  const quantity = columns.find(
    ({ heading, values }) => QUANTITY.test(nameKey(heading)) && values.some((n) => n !== '1'),
  );
  if (!price || !quantity || /total|amount|sum/i.test(price.heading)) return undefined;

  const text = `Is "${price.heading}" for each of "${quantity.heading}", or the row's total?`;
  findings.ask({ about: 'prices', text, options: ['each', 'total'], answer });
  if (answer !== 'each') return undefined;
  findings.note(`"${price.heading}" is multiplied by "${quantity.heading}"`);
  return new Map(rows.map(({ row, cells }) => [row, textOf(cells[quantity.index])]));
}

/** The price of a quantity. A blank quantity is one. */
export function priceOfAll(price: string, quantity = ''): string {
  if (!quantity) return price;
  if (!WHOLE.test(quantity))
    throw new Refusal(`The quantity "${clip(quantity, 40)}" is not a whole number. Add a column of totals.`);
  return fromCents(toCents(price) * BigInt(quantity), currencyOf(price));
}
