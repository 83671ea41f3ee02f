import type { Tx } from '#db';

/** For requests that are too old to be delivered a second time. */
export async function pruneReceipts(tx: Tx, before: Date): Promise<void> {
  await tx.receipt.deleteMany({ where: { createdAt: { lt: before } } });
}
