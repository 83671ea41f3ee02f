/** The currency of an amount that is stored without a code. */
export const DOLLARS = 'USD';

const CODES = new Set(Intl.supportedValuesOf('currency'));
const NAMES = new Intl.DisplayNames('en', { type: 'currency' });
const NICKNAMES: Record<string, string[]> = { dollar: ['buck', 'bucks'], pound: ['quid'] };

/** Currencies and coins that people write in lower case too. Other codes count only in capitals, since many are words. */
const COMMON = new Set(
  `usd eur gbp cad aud nzd chf jpy cny inr mxn brl ngn zar sek nok dkk pln canadian australian
  dollar buck cent euro pound quid yen yuan rupee peso franc naira rand reais krona kronor kroner kr zł rs
  eth weth ether ethereum gwei btc bitcoin sat sol solana usdc usdt dai matic doge degen token coin crypto ξ ◎`.split(
    /\s+/,
  ),
);

/** Whether a word is the sign, code or name of any currency or well-known coin. */
export function isCurrency(word: string): boolean {
  const lower = word.toLowerCase();
  return (
    CODES.has(word) || COMMON.has(lower) || COMMON.has(lower.replace(/s$/, '')) || /^\p{L}{0,3}\p{Sc}$/u.test(word)
  );
}

interface Spellings {
  /** What an amount is shown with: `$`, `€`, `CA$`. */
  sign: string;
  /** Every way of marking an amount as this currency, in lower case. */
  marks: string[];
}

const spellings = new Map<string, Spellings>();

export function spellingsOf(currency: string): Spellings {
  const known = spellings.get(currency);
  if (known) return known;
  const signIn = (currencyDisplay: 'symbol' | 'narrowSymbol') =>
    new Intl.NumberFormat('en-US', { style: 'currency', currency, currencyDisplay })
      .formatToParts(1)
      .find(({ type }) => type === 'currency')?.value ?? currency;
  const [sign, short] = [signIn('symbol'), signIn('narrowSymbol')];
  const name = (NAMES.of(currency) ?? currency).toLowerCase();
  const unit = name.replace(/^.* /, '');
  const names = [name, `${name}s`, unit, `${unit}s`, ...(NICKNAMES[unit] ?? [])];
  const marks = [currency, sign, short, currency.slice(0, 2) + short, ...names].map((mark) => mark.toLowerCase());
  spellings.set(currency, { sign, marks });
  return { sign, marks };
}
