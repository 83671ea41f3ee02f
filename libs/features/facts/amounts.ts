import { IN_WORDS, readNumber } from './values/numbers.js';
import type { Money } from './values/value.js';

/** Among more amounts than this, some pair adds up to almost anything. */
const MOST_TO_COMBINE = 16;
const LONGEST_RUN = 200;
const NEAR = 0.05;
const NEAR_A_SUM = 0.01;
const BOUND = 0.25;

const ABOUT = /(?:\b(?:about|around|roughly|approximately|approx\.?|nearly|almost|close to|some)|~|≈)(?: a)?\W*$/i;
const OVER = /\b(?:over|above|more than|at least|north of|past)(?: a)?\W*$/i;
const UNDER = /\b(?:under|below|less than|shy of)(?: a)?\W*$/i;
const COUNT = new RegExp(String.raw`(?<![\w$.,])(?:\d{1,3}|${IN_WORDS})(?=\s\p{L}|\s?[x×])`, 'giu');

export interface Wording {
  /** The words just before the amount. */
  before: string;
  /** Where a count that multiplies a price may stand. */
  around: string;
  /** The other amounts of the reply that are known to be true. */
  operands: Money[];
  /** The member's amounts, in a sentence that works out what would follow from them. */
  supposed: Money[];
}

const isEqual = (a: number, b: number) => Math.abs(a - b) < 1e-6;

/** True for a known amount, in any spelling or fairly rounded, and for plain arithmetic on known amounts. */
export function isKnownAmount(claim: Money, known: Money[], { before, around, operands, supposed }: Wording): boolean {
  const { amount, slack } = claim;
  const amountsOf = (values: Money[]) =>
    values.filter(({ currency = claim.currency }) => currency === claim.currency).map((value) => value.amount);
  const amounts = amountsOf(known);
  const isHedged = ABOUT.test(before);
  const margin = isHedged ? Math.max(slack, amount * NEAR) : Math.min(slack, amount * NEAR);
  const low = amount - (UNDER.test(before) ? amount * BOUND : OVER.test(before) ? 0 : margin);
  const high = amount + (OVER.test(before) ? amount * BOUND : UNDER.test(before) ? 0 : margin);
  if (amounts.some((value) => isEqual(value, amount) || (value >= low && value <= high))) return true;

  const counts = (around.match(COUNT) ?? []).map((count) => readNumber(count));
  const few = amounts.slice(0, MOST_TO_COMBINE);
  const pairs = pairsOf(amounts.length > MOST_TO_COMBINE ? amountsOf(operands) : amounts);
  const results = [
    ...runsOf(amounts),
    ...runsOf(amountsOf(operands)),
    ...pairs,
    ...counts.flatMap((count) => few.map((price) => price * count)),
    ...(/\bhalf\b/i.test(around) ? few.map((whole) => whole / 2) : []),
    ...amountsOf(supposed).flatMap((extra) => [...few, ...pairs].flatMap((base) => [base + extra, base - extra])),
  ];
  return results.some(
    (value) => isEqual(value, amount) || (isHedged && Math.abs(value - amount) <= amount * NEAR_A_SUM),
  );
}

/** The totals of neighbouring rows. In a long list, only those that start at its top. */
function runsOf(amounts: number[]): number[] {
  const starts = amounts.length > MOST_TO_COMBINE ? [0] : [...amounts.keys()];
  return starts.flatMap((start) => {
    let total = 0;
    return amounts.slice(start, start + LONGEST_RUN).map((amount) => (total += amount));
  });
}

function pairsOf(amounts: number[]): number[] {
  return amounts
    .slice(0, MOST_TO_COMBINE)
    .flatMap((a, index, all) => all.slice(index + 1).flatMap((b) => [a + b, Math.abs(a - b)]));
}
