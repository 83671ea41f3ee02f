import { z } from 'zod';
import type { Db, Tx } from '#db';
import { OverBudget } from './errors.js';
import { toMicros, toUsd } from './prices.js';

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

/** The line of the spend report for money that the ledger did not see being spent. */
const STATED = { bot: 'fleet', purpose: 'stated by the owner', model: 'unknown' };

/** Whether a restore has left this month's spend unknown. */
export async function isSpendUnknown(tx: Tx): Promise<boolean> {
  return (await tx.fleet.count({ where: { spendUnknownUntil: { gt: new Date() } } })) > 0;
}

/** Refuses paid calls while the spend is unknown. No restore happens beside a fleet, so one good answer lasts. */
export function guardAgainstUnknownSpend(): (db: Db) => Promise<void> {
  let isKnown = false;
  return async (db) => {
    if ((isKnown ||= !(await isSpendUnknown(db)))) return;
    throw new OverBudget(
      `The fleet was restored from a backup, and calls no model until it knows this month's spend. ${HOW_TO_STATE_SPEND}`,
    );
  };
}

/**
 * Sets the month's total, though never below what the ledger itself has booked. A later statement replaces an earlier
 * one. The difference may all have gone to coding and research, so it counts against their share too. Answers with the total.
 */
export async function stateSpend(tx: Tx, today: string, usd: number): Promise<number> {
  const month = today.slice(0, 7);
  const scopes = [`month/${month}`, `work/${month}`];
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(72707371)`;
  await tx.budget.createMany({ data: scopes.map((scope) => ({ scope })), skipDuplicates: true });
  const { spent } = await tx.budget.findUniqueOrThrow({ where: { scope: `month/${month}` } });
  const line = { ...STATED, day: `${month}-01` };
  const earlier = Number((await tx.spend.findFirst({ where: line }))?.cost ?? 0);
  const cost = Math.max(0, toMicros(usd) - (Number(spent) - earlier));

  await tx.budget.updateMany({ where: { scope: { in: scopes } }, data: { spent: { increment: cost - earlier } } });
  await tx.spend.deleteMany({ where: line });
  if (cost > 0) await tx.spend.create({ data: { ...line, calls: 0, cost } });
  await tx.fleet.updateMany({ data: { spendUnknownUntil: null } });
  return toUsd(Number(spent) + cost - earlier);
}
