import type { Db, Tx } from '#db';

const defineNow = (offsetMs: number) =>
  `CREATE OR REPLACE FUNCTION pg_catalog.now() RETURNS timestamptz STABLE
   RETURN transaction_timestamp() + interval '${offsetMs} ms'`;

/** Replaces `now()`, in this one test database, with a function that can be redefined. Column defaults use it too. */
async function makeMovable(db: Db): Promise<void> {
  const done = await db.$queryRaw<object[]>`SELECT 1 AS found FROM pg_proc WHERE proname = 'real_now'`;
  if (done.length > 0) return;
  await db.transact(async (tx) => {
    await tx.$executeRaw`ALTER FUNCTION pg_catalog.now() RENAME TO real_now`;
    await tx.$executeRawUnsafe(defineNow(0));
    // A change to the list of schemas makes every connection parse its prepared statements again.
    await tx.$executeRaw`CREATE SCHEMA replan`;
    await tx.$executeRaw`DROP SCHEMA replan`;
  });
  const changes = await db.$queryRaw<{ sql: string }[]>`
    SELECT format('ALTER TABLE %I ALTER %I SET DEFAULT now()', table_name, column_name) AS sql
    FROM information_schema.columns WHERE table_schema = 'public' AND column_default = 'CURRENT_TIMESTAMP'`;
  for (const { sql } of changes) await db.$executeRawUnsafe(sql);
}

/** Puts the database's clock `offsetMs` ahead of real time. No work is claimed until `meanwhile` has finished too. */
export async function setDatabaseOffset(db: Db, offsetMs: number, meanwhile: () => Promise<unknown>): Promise<void> {
  await makeMovable(db);
  await db.transact(async (tx) => {
    await tx.$executeRaw`LOCK TABLE "Work" IN EXCLUSIVE MODE`;
    const stepMs = offsetMs - (await currentOffset(tx));
    await tx.$executeRawUnsafe(defineNow(offsetMs));
    // Running workers would have renewed their leases during the time that is skipped.
    await tx.$executeRaw`
      UPDATE "Work" SET "leaseUntil" = "leaseUntil" + ${stepMs}::float8 * interval '1 ms' WHERE status = 'leased'`;
    await meanwhile();
  });
}

async function currentOffset(tx: Tx): Promise<number> {
  const [row] = await tx.$queryRaw<
    { ms: number }[]
  >`SELECT extract(epoch FROM now() - real_now())::float8 * 1000 AS ms`;
  return row?.ms ?? 0;
}
