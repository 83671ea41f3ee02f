// Small repairs to a workbook's XML, for what the reader would otherwise misread without a word.
import { currencyInFormat } from './units.js';

const ERROR_CELL = /(<c [^<>]*)\bt="e"/g;
const FORMULA_WITHOUT_VALUE = /<c (r="\w+")(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/g;
const EMPTY_CELL = /<c r="([A-Z]+\d+)"[^<>]*\/>/g;
const MERGED_ROWS = /<mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g;
const NUMBER_CELL = /<c ([^<>]*\bs="(\d+)"[^<>]*)>(?:<f[^<>]*\/>|<f[^<>]*>[^<]*<\/f>)?<v>([^<]+)<\/v>/g;
const LONGEST_MERGE = 1000;

/** Stands in a cell that is merged with the one above it. */
export const DITTO = '\ue000';

/** Stands between a number and the currency that its format shows. */
export const IN_CURRENCY = '\ue001';

const attribute = (tag: string, name: string) => new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1] ?? '';

/** The currency of each cell style, by the style's number. */
export function currenciesIn(styles: string): (string | undefined)[] {
  const formats = (styles.match(/<numFmt [^<>]*>/g) ?? []).map((tag) => {
    const code = attribute(tag, 'formatCode')
      .slice(0, 1000)
      .replaceAll('&quot;', '"')
      .replace(/&#(x[\da-f]+|\d+);/gi, (_, number) => String.fromCharCode(Number(`0${number}`)));
    return [attribute(tag, 'numFmtId'), currencyInFormat(code)] as const;
  });
  const byFormat = new Map(formats);
  const cellStyles = styles.slice(styles.indexOf('<cellXfs'), styles.indexOf('</cellXfs'));
  return (cellStyles.match(/<xf\b[^<>]*>/g) ?? []).map((tag) => byFormat.get(attribute(tag, 'numFmtId')));
}

/** The reader gives a bare number for a cell that shows €500. */
function showCurrencies(xml: string, currencies: (string | undefined)[]): string {
  if (!currencies.some(Boolean)) return xml;
  return xml.replace(NUMBER_CELL, (cell, attributes: string, style: string, value: string) => {
    const [currency, others] = [currencies[Number(style)], attributes.replace(/\bt="n"/, '')];
    return currency && !/\bt="/.test(others) ? `<c ${others} t="str"><v>${value}${IN_CURRENCY}${currency}</v>` : cell;
  });
}

/** The reader takes a failed formula for an empty cell, which would clear a field. This turns such cells into text. */
const showFailures = (xml: string) =>
  xml.replace(ERROR_CELL, '$1t="str"').replace(FORMULA_WITHOUT_VALUE, '<c $1 t="str"><v>#UNCALCULATED!</v></c>');

function markMerges(xml: string): string {
  const covered = new Set<string>();
  for (const [, column, first, last] of xml.matchAll(MERGED_ROWS)) {
    const end = Math.min(Number(last), Number(first) + LONGEST_MERGE);
    for (let row = Number(first) + 1; row <= end; row++) covered.add(`${column}${row}`);
  }
  if (covered.size === 0) return xml;
  return xml.replace(EMPTY_CELL, (cell, address: string) =>
    covered.has(address) ? `<c r="${address}" t="str"><v>${DITTO}</v></c>` : cell,
  );
}

export function repair(name: string, xml: string, currencies: (string | undefined)[]): string {
  // LibreOffice writes "true" where the reader looks for "1", which would move every date by four years.
  if (name === 'xl/workbook.xml') return xml.replace('date1904="true"', 'date1904="1"');
  return name.startsWith('xl/worksheets/') ? markMerges(showCurrencies(showFailures(xml), currencies)) : xml;
}
