import type { Connection, Tx } from '#db';

/** Whether a fleet has ever run on this database. */
export async function hasFleet(tx: Tx): Promise<boolean> {
  const [{ exists }] = await tx.$queryRaw<[{ exists: boolean }]>`SELECT to_regclass('"Fleet"') IS NOT NULL AS exists`;
  return exists;
}

/** During a restore: whether the replaced database belonged to the same fleet as the backup. */
export async function replacedIsSameFleet(client: Connection): Promise<boolean> {
  const { rowCount } = await client.query('SELECT FROM "Fleet" JOIN fleet_replaced."Fleet" USING ("adminToken")');
  return rowCount === 1;
}
