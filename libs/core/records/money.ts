import { Refusal } from '#errors';
import { clip } from '#text';

const AMOUNT = /^(\d{1,3}(?:([,. '’])\d{3})(?:\2\d{3})*|\d*)(?:([.,])(\d+))? ?([km])?$/;
const MULTIPLIER_DIGITS: Record<string, number> = { k: 3, m: 6 };
const LARGEST_DIGITS = 12;

/** Dollars as people write them ($8,200, 8.2k, 1.234,50), as an exact decimal: "8200.00". */
export function readMoney(typed: string): string {
  const quoted = `"${clip(typed, 40)}"`;
  const bare = typed
    .toLowerCase()
    .replace(/^\s*(?:us ?\$|usd|\$)|(?:usd|dollars?|\$)\s*$/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (/^[-−(]/.test(bare)) throw new Refusal(`${quoted} is negative. An amount is zero or more.`);
  const [, grouped = '', separator, point, fraction = '', multiplier = ''] = AMOUNT.exec(bare) ?? [];
  if ((!grouped && !fraction) || (separator && (separator === point || grouped.startsWith('0'))))
    throw new Refusal(`${quoted} is not an amount in dollars. Write it like $8,200 or 49.50.`);

  const whole = grouped.replace(/\D/g, '');
  if (!point && /^\d+\.\d{3}$/.test(grouped))
    throw new Refusal(`Is ${quoted} thousands, or dollars and cents? Write ${whole}, or use two decimals.`);
  const shift = (MULTIPLIER_DIGITS[multiplier] ?? 0) + 2;
  if (/[1-9]/.test(fraction.slice(shift))) throw new Refusal(`${quoted} has a fraction of a cent.`);
  if (whole.length + shift - 2 > LARGEST_DIGITS) throw new Refusal(`${quoted} is too large.`);
  return fromCents(BigInt(whole + fraction.slice(0, shift).padEnd(shift, '0')));
}

export function toCents(amount: string): bigint {
  return BigInt(amount.replace('.', ''));
}

export function fromCents(cents: bigint): string {
  const digits = String(cents < 0 ? -cents : cents).padStart(3, '0');
  return `${cents < 0 ? '-' : ''}${digits.slice(0, -2)}.${digits.slice(-2)}`;
}

/** "$8,200" or "$49.50". */
export function showMoney(amount: string): string {
  return amount
    .replace(/\B(?=(?:\d{3})+\.)/g, ',')
    .replace(/\.00$/, '')
    .replace(/^-?/, '$&$$');
}
