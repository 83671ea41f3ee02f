// A sheet often gives a currency or a time zone outside the cell: in its heading, its number format or the next column.
import type { Column } from '../columns.js';
import { isCurrency } from '../currencies.js';
import { nameKey } from '../names.js';
import type { SheetCell } from './grid.js';

const SCALES: [RegExp, string][] = [
  [/\bthousands?\b|(?<![\d,])000s?\b|[(\p{Sc} ]k\)/iu, 'k'],
  [/\bmillions?\b|[(\p{Sc} ]m\)/iu, 'm'],
];
const ZONE = /(?<=\()(?:[A-Z]{1,3}T|UTC|(?:[Ee]astern|[Cc]entral|[Mm]ountain|[Pp]acific)(?: [Tt]ime)?)(?=\))/;
const OWN_ZONE = /(?:[A-Z]T|UTC|Z|[+-]\d\d:\d\d)$/;
const CLOCK = /\d:\d\d|\d ?[ap]\.?m\b|noon/i;
const UNIT_COLUMNS: Record<string, Column['kind'][]> = {
  currency: ['money'],
  ccy: ['money'],
  timezone: ['time', 'day'],
  tz: ['time', 'day'],
};

/** The kinds of field that a column such as "Currency" gives the unit of. */
export const kindsWithUnitIn = (heading: string) =>
  Object.entries(UNIT_COLUMNS).find(([name]) => name === nameKey(heading))?.[1] ?? [];

/** The unit in a heading such as "Cost (euros)", "Amount ($000)" or "Time (PT)". */
export function unitInHeading({ kind }: Column, heading: string): string {
  if (kind !== 'money') return ZONE.exec(heading)?.[0] ?? '';
  const scale = SCALES.find(([pattern]) => pattern.test(heading))?.[1] ?? '';
  const words = heading.match(/\b\p{Lu}{1,3}\p{Sc}|\p{Sc}|\p{L}+/gu) ?? [];
  const isCode = (word: string) => /^[A-Z]{3,5}$/.test(word) && heading.includes(`(${word})`);
  return [scale, ...words.filter((word) => isCurrency(word) || isCode(word))].join(' ').trim();
}

/** The currency that a workbook's number format shows, such as the € of `#,##0.00\ [$€-407]`. */
export function currencyInFormat(format: string): string | undefined {
  const shown = format.replace(/\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*]./g, ' $1 ').replace(/["\\]/g, '');
  return shown.split(/[\s#0?,.;()@-]+/).find(isCurrency);
}

/** A workbook's number as text. Three decimals get a fourth, or they could be taken for thousands. */
export const asText = (cell: SheetCell) =>
  typeof cell === 'number' ? String(cell).replace(/\.\d{3}$/, '$&0') : (cell ?? '');

/** An amount always gets the unit, so that "$5" under "CAD" is not read as US dollars. A time keeps a zone of its own. */
export function withUnit({ kind }: Column, text: string, unit: string): string {
  const takesUnit = kind === 'money' ? /\d/.test(text) : CLOCK.test(text) && !OWN_ZONE.test(text);
  return unit && takesUnit ? `${text} ${unit}` : text;
}
