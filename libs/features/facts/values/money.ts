import { IN_DIGITS, IN_WORDS, readNumber, SCALES } from './numbers.js';
import { END, type Money, type Spelling, spelling, START, THROUGH } from './value.js';

const NAMES = {
  USD: 'usd|us dollars?|dollars?|bucks?|d[oó]lar(?:es)?',
  EUR: 'eur|euros?',
  GBP: 'gbp|pounds sterling|quid',
  CAD: 'cad',
  AUD: 'aud',
  JPY: 'jpy|yen',
  ETH: 'eth|ether',
  BTC: 'btc|bitcoins?',
  SOL: 'sol',
  USDC: 'usdc',
  USDT: 'usdt',
};
const SIGNS: Record<string, string> = { $: 'USD', '€': 'EUR', '£': 'GBP', '¥': 'JPY', Ξ: 'ETH', '◎': 'SOL' };
/** These are written with many decimals, so a dot never groups their thousands. */
const COINS = ['ETH', 'BTC', 'SOL'];

const NAME = `(?:${Object.values(NAMES).join('|')})`;
const SIGN = `[${Object.keys(SIGNS).join('')}]`;
const SCALE = `(?:[kmb]|bn|\\s(?:thousand|grand|million|billion))${END}`;
const CURRENCIES = Object.entries(NAMES).map(([code, names]) => ({ code, pattern: new RegExp(`^(?:${names})$`, 'i') }));

function money(number: string | undefined, scale: string | undefined, unit: string): Money[] {
  if (!number) return [];
  const currency = SIGNS[unit] ?? CURRENCIES.find(({ pattern }) => pattern.test(unit))?.code ?? 'USD';
  const factor = SCALES[scale?.trim().toLowerCase() ?? ''] ?? 1;
  const amount = readNumber(number, factor === 1 && !COINS.includes(currency)) * factor;
  const decimals = /[.,](\d+)$/.exec(number)?.[1]?.length ?? 0;
  return [{ kind: 'money', amount, currency, slack: factor === 1 ? 0 : factor / 10 ** decimals / 2 }];
}

/** Phrases such as "like a million bucks" and "a million dollar idea" state no amount. */
const isFigureOfSpeech = (before: string, number = '', unit: string) =>
  /like a $/i.test(before) || /^[mb]illion dollar$/i.test(`${number} ${unit}`);

export const MONEY: Spelling[] = [
  spelling(
    String.raw`(?:(?:US)?(?<sign>${SIGN})|${START}(?<code>usd|eur|gbp|cad|aud))\s?(?<number>${IN_DIGITS})(?<scale>${SCALE})?` +
      String.raw`(?:[-–](?<upper>${IN_DIGITS})(?<upperScale>${SCALE})?)?(?:\s(?<name>${NAME})${END})?`,
    ({ sign, code, name, number, scale, upper, upperScale }) => {
      const unit = name ?? sign ?? code ?? '';
      return [...money(number, scale ?? upperScale, unit), ...money(upper, upperScale, unit)];
    },
  ),
  spelling(
    String.raw`${START}(?:(?<lower>${IN_DIGITS})${THROUGH})?(?<number>${IN_DIGITS}|${IN_WORDS})(?<scale>${SCALE})?[\s-]?(?<unit>(?:${NAME}|${SIGN})${END})`,
    ({ lower, number, scale, unit = '' }, { before }) =>
      isFigureOfSpeech(before, number, unit) ? [] : [...money(lower, scale, unit), ...money(number, scale, unit)],
  ),
  spelling(
    String.raw`${START}(?<number>${IN_DIGITS}|${IN_WORDS})\sgrand${END}(?!\s(?:pri|fin|pia|ope|tot|sla))`,
    ({ number }) => money(number, 'grand', '$'),
  ),
];

/** A record's money field, as JSON or `name: value` gives it. A reply is not read this way. */
export const MONEY_FIELD = spelling(
  String.raw`(?<field>amount|price|prize|cost|total|fee|budget|pledged?|committed|balance|usd|cents)"?\s?[:=]\s?"?(?<number>${IN_DIGITS})`,
  ({ field = '', number = '' }) => [
    { kind: 'money', amount: readNumber(number) / (field.toLowerCase() === 'cents' ? 100 : 1), slack: 0 },
  ],
);
