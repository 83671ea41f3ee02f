import { Refusal } from '#errors';
import { clip } from '#text';
import { DOLLARS, isCurrency, spellingsOf } from './currencies.js';

// An amount is stored as an exact decimal with its currency: "8200.00 EUR", or just "8200.00" for dollars.
// So it keeps its meaning when the fleet's currency changes.

const NUMBER = /^(\d{1,3}(?:([,. '’])\d{3})(?:\2\d{3})*|\d*)(?:([.,])(\d+))?$/;
/** The words before the number, the number, its multiplier, and the words after it. */
const PARTS = /^(\D*?) ?([.,]?\d(?:[\d,. '’]*\d)?) ?(?:(k|m|thousand|grand|million)\b)? ?(\D*)$/i;
const MULTIPLIER_DIGITS: Record<string, number> = { k: 3, thousand: 3, grand: 3, m: 6, million: 6 };
const LARGEST_DIGITS = 12;
const LONGEST = 100;

/** Whether the words around a number are all marks of this currency, as `$` and `USD` are in "$5 USD". */
function isMarkedAs(currency: string, words: string): boolean {
  const { marks } = spellingsOf(currency);
  const isMark = (word: string) => !word || marks.includes(word);
  const lower = words.toLowerCase();
  return isMark(lower) || isMark(lower.replace(' ', '')) || lower.split(' ').every(isMark);
}

/**
 * An amount as people write it ($8,200, 8.2k, 1.234,50), in its stored form. One that replaces an amount in another
 * currency may be in either, and must say which.
 */
export function readMoney(typed: string, currency = DOLLARS, replaces?: string): string {
  if (typed === replaces) return typed;
  const quoted = `"${clip(typed, 40)}"`;
  const text = typed.length > LONGEST ? '' : typed.replace(/\s+/g, ' ').trim();
  const [, before = '', number = '', multiplier = '', after = ''] = PARTS.exec(text.replace(/ ?[.,!]$/, '')) ?? [];
  if (/[-−–(]/.test(before)) throw new Refusal(`${quoted} is negative. An amount is zero or more.`);

  const allowed = [...new Set([currency, replaces ? currencyOf(replaces) : currency])];
  const [meant, other] = allowed.filter((code) => isMarkedAs(code, before) && isMarkedAs(code, after));
  const [, grouped = '', separator, point, fraction = ''] = NUMBER.exec(number) ?? [];
  if (!meant || (!grouped && !fraction) || (separator && (separator === point || grouped.startsWith('0'))))
    throw notAnAmount(quoted, currency, !meant && `${before} ${after}`.split(' ').some(isCurrency));

  const whole = grouped.replace(/\D/g, '');
  if (!point && /^\d+\.\d{3}$/.test(grouped))
    throw new Refusal(`Is ${quoted} thousands, or a decimal? Write it with no separator, or with two decimals.`);
  const shift = (MULTIPLIER_DIGITS[multiplier.toLowerCase()] ?? 0) + 2;
  if (/[1-9]/.test(fraction.slice(shift))) throw new Refusal(`${quoted} has a fraction of a cent.`);
  if (whole.length + shift - 2 > LARGEST_DIGITS) throw new Refusal(`${quoted} is too large.`);
  if (other) throw new Refusal(`This was in ${other}. Is ${quoted} in ${other} or ${meant}? Write that after it.`);
  return fromCents(BigInt(whole + fraction.slice(0, shift).padEnd(shift, '0')), meant);
}

function notAnAmount(quoted: string, currency: string, namesAnother: boolean): Refusal {
  const [name, example] = [currency === DOLLARS ? 'dollars' : currency, showMoney(fromCents(820_000n, currency))];
  const advice = namesAnother ? 'Give what it is worth' : 'Write one total';
  return new Refusal(`${quoted} is not an amount in ${name}. ${advice}, like ${example} or 49.50.`);
}

export function currencyOf(amount: string): string {
  return amount.split(' ')[1] ?? DOLLARS;
}

export function toCents(amount: string): bigint {
  return BigInt(amount.replace(/\.| .*/g, ''));
}

export function fromCents(cents: bigint, currency = DOLLARS): string {
  const digits = String(cents < 0 ? -cents : cents).padStart(3, '0');
  return `${cents < 0 ? '-' : ''}${digits.slice(0, -2)}.${digits.slice(-2)}${currency === DOLLARS ? '' : ` ${currency}`}`;
}

/** "$8,200", "€49.50" or "CHF 120". */
export function showMoney(amount: string): string {
  const sign = spellingsOf(currencyOf(amount)).sign.replace(/\p{L}$/u, '$& ');
  return amount
    .replace(/ .*/, '')
    .replace(/\B(?=(?:\d{3})+\.)/g, ',')
    .replace(/\.00$/, '')
    .replace(/^-?/, (minus) => minus + sign);
}
