import { type CountryCode, isPossiblePhoneNumber, isValidPhoneNumber, parseDigits } from 'libphonenumber-js';
import type { Found } from './links.js';

const GROUPS = /(?<![\p{L}\p{Nd}])(?<!\p{Nd}[.,])\(?\+?\(?\p{Nd}(?:(?:\)? ?[-.]? ?\(?)\p{Nd}){6,16}(?![\p{L}\p{Nd}])/gu;
const NORTH_AMERICAN = /^(?:1[-. ]?)?(?:\(\d{3}\) ?-?|\d{3} ?[-. ] ?)\d{3} ?[-. ] ?\d{4}$/;
/** Countries whose national numbers begin with a zero. Together they cover the usual lengths. */
const DIALLED_WITH_ZERO: CountryCode[] = ['GB', 'FR', 'JP', 'IN', 'AU', 'NG', 'BR'];
/** Other runs of digits may be any number, so they count only after a word for phoning. */
const PHONING =
  /(?:\b(?:call|text|ring|dial|contact|sms|tel|whatsapp|cell)\b|\breach\b[^\n.!?\d]{1,30}\b(?:at|on)\b|\bph[oô]n|t[eé]l[eé](?:f|ph)|m[oó][bv]il|\bll[aá]m|\bligu|\bappel|\b(?:an|rück)?ruf|\bchiam|звон|телефон|電話|电话|전화|📞|☎)[^\n.!?\d]{0,30}$/iu;
const RANGE_OR_DECIMAL = /^(?:(?:19|20)\d\d ?- ?(?:19|20)\d\d|\d+\.\d+|\d\d?\.\d\d ?- ?\d\d?\.\d\d)$/;
const ROUND_NUMBER = /0{5}$/;
const SHORTEST = 7;
const LONGEST = 15;

/** Every run of digits that could be a phone number. */
export function phoneLikeIn(text: string): Found[] {
  return [...text.matchAll(GROUPS)].map(({ 0: whole, index: start }) => ({
    key: (whole.includes('+') ? '+' : '') + parseDigits(whole.replace('(0)', '')),
    text: whole,
    start,
    end: start + whole.length,
  }));
}

function isPhone({ key, text }: Found, before: string): boolean {
  if (key.startsWith('+')) return isPossiblePhoneNumber(key) || isPossiblePhoneNumber(text.replace(/ \d+$/, ''));
  if (NORTH_AMERICAN.test(text.replace(/^\((?!\d{3}\))/, ''))) return true;
  if (RANGE_OR_DECIMAL.test(text) || ROUND_NUMBER.test(key) || key.length > LONGEST) return false;
  const isNational = /^0[1-9]/.test(key) && DIALLED_WITH_ZERO.some((country) => isValidPhoneNumber(key, country));
  return (isNational && key.length >= 10 && /\d\d\D/.test(text)) || PHONING.test(before);
}

/** The runs of digits that are surely phone numbers. The judge decides about the others. */
export function phonesIn(text: string): Found[] {
  return phoneLikeIn(text).filter((found) => isPhone(found, text.slice(Math.max(0, found.start - 50), found.start)));
}

/** Two numbers also match if only one of them has the country code or the area code. */
export function isSamePhone(known: string, claim: string): boolean {
  if (known.startsWith('+') && claim.startsWith('+')) return known === claim;
  const [shorter = '', longer = ''] = [known, claim]
    .map((key) => key.replace(/^\+|^0+/, ''))
    .sort((a, b) => a.length - b.length);
  return shorter.length >= SHORTEST && longer.endsWith(shorter) && longer.length - shorter.length <= 4;
}
