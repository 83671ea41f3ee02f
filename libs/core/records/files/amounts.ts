import type { SheetCell } from './grid.js';

export type DecimalMark = 'point' | 'comma';

const NUMBER = /\d(?:[\d.,'’ \u00a0\u202f]*\d)?/;
/** The Accounting format shows zero as a dash. */
const ZERO = /^(\p{Sc}?)\s*[-–—]\s*(\p{Sc}?)$/u;

const numberIn = (text: string) => NUMBER.exec(text)?.[0].replace(/[^\d.,]/g, '') ?? '';

/** The decimal mark, if the amount can have only one: "49,50" and "1.234.567" show a comma, and "1.234" shows nothing. */
export function markShownBy(text: string): DecimalMark | undefined {
  const number = numberIn(text);
  const [, whole = '', mark, fraction = ''] = /^(.*)([.,])(\d+)$/.exec(number) ?? [];
  if (!mark) return undefined;
  if (whole.includes(mark)) return mark === '.' ? 'comma' : 'point';
  if (fraction.length === 3 && /^[1-9]\d{0,2}$/.test(whole)) return undefined;
  return mark === '.' ? 'point' : 'comma';
}

/** Whether it may be thousands or a fraction, as "1.234" may. */
export const isThousandsOrFraction = (text: string, mark: '.' | ',') =>
  /^[1-9]\d{0,2}([.,])\d{3}$/.exec(numberIn(text))?.[1] === mark && !/\d ?[km]\b/i.test(text);

/** Rewrites a sheet's amount so that it has a decimal point and whole cents. Anything else is left for the field to judge. */
export function plainAmount(cell: SheetCell, known?: DecimalMark): { text: string; isRounded: boolean } {
  const text = String(cell).trim();
  if (ZERO.test(text))
    return { text: text.replace(ZERO, (_, before, after) => `${before}0${after}`), isRounded: false };
  const mark = typeof cell === 'number' ? 'point' : (markShownBy(text) ?? known);
  const pattern =
    mark === 'comma' ? /^(\d+|\d{1,3}(?:\.\d{3})+)(?:,(\d+))?$/ : /^(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d+))?$/;
  const [, whole, fraction = ''] = pattern.exec(numberIn(text)) ?? [];
  if (!mark || !whole || /\d ?[km]\b|\de/i.test(text)) return { text, isRounded: false };

  const mills = BigInt(whole.replace(/\D/g, '') + fraction.slice(0, 3).padEnd(3, '0'));
  const cents = String((mills + 5n) / 10n).padStart(3, '0');
  return {
    text: text.replace(NUMBER, `${cents.slice(0, -2)}.${cents.slice(-2)}`),
    isRounded: /[1-9]/.test(fraction.slice(2)),
  };
}

/** Close enough to tell whether a row is the sum of others. */
export function roughAmount(cell: SheetCell): number | undefined {
  const number = numberIn(String(cell ?? '').slice(0, 50));
  if (typeof cell === 'number' || !number) return typeof cell === 'number' ? cell : undefined;
  const mark = markShownBy(number);
  return Number(
    mark === 'point' ? number.replaceAll(',', '') : number.replace(mark ? /\./g : /\D/g, '').replace(',', '.'),
  );
}
