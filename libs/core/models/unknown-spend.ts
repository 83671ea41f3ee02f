import { z } from 'zod';
import { isSpendUnknown } from '#bots';
import type { Db } from '#db';
import { OverBudget } from './errors.js';
import { formatUsd } from './prices.js';

export const HOW_TO_STATE_SPEND =
  "The owner can state it with /spend set <dollars>, or on the portal's Spend page. The model provider's console shows the figure.";

const NO_AMOUNT = 'give the amount in dollars, such as 12.50';

/** A number, or an amount as it is typed: `$1,250.50`. */
export const Dollars = z
  .union(
    [
      z.number(),
      z
        .string()
        .trim()
        .regex(/^\$?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/, NO_AMOUNT)
        .transform((text) => Number(text.replace(/[$,]/g, ''))),
    ],
    NO_AMOUNT,
  )
  .pipe(z.number().min(0).max(1_000_000));

export const Statement = z.object({
  usd: Dollars,
  todayUsd: Dollars.optional().describe('The part that was spent today'),
});
export type Statement = z.infer<typeof Statement>;

export const Stated = z.object({
  spentUsd: z.number(),
  unseenTodayUsd: z.number().describe("What the statement counts against each bot's day"),
});
export type Stated = z.infer<typeof Stated>;

export function describeStated({ spentUsd, unseenTodayUsd }: Stated): string {
  const month = `This month's spend now stands at ${formatUsd(spentUsd)}.`;
  if (unseenTodayUsd === 0) return month;
  return `${month} ${formatUsd(unseenTodayUsd)} of it may have been spent today, and counts against each bot's daily budget. If it was less, send /spend set ${spentUsd.toFixed(2)} today <dollars>.`;
}

/** Refuses paid calls while the spend is unknown. Once it is known, checking stops: a restore needs the fleet stopped. */
export function guardAgainstUnknownSpend(): (db: Db) => Promise<void> {
  let isKnown = false;
  return async (db) => {
    if ((isKnown ||= !(await isSpendUnknown(db)))) return;
    throw new OverBudget(
      `The fleet was restored from a backup, and calls no model until it knows this month's spend. ${HOW_TO_STATE_SPEND}`,
    );
  };
}
