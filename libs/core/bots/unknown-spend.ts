import type { Tx } from '#db';

/** Whether a restore has left this month's spend unknown. */
export async function isSpendUnknown(tx: Tx): Promise<boolean> {
  return (await tx.fleet.count({ where: { spendUnknownUntil: { gt: new Date() } } })) > 0;
}

export async function markSpendUnknown(tx: Tx, until: Date): Promise<void> {
  await tx.fleet.updateMany({ data: { spendUnknownUntil: until } });
}

export async function markSpendKnown(tx: Tx): Promise<void> {
  await tx.fleet.updateMany({ data: { spendUnknownUntil: null } });
}
