import { erasedTurnsAmong } from '#conversations';
import type { Connection, Lifecycle, Tx } from '#db';
import { DAY_MS } from '#time';
import { MEMBER_SCOPE_PREFIX } from './budget-scopes.js';

/** A member's share lasts one day. After two, that day has ended in every time zone. */
const SHARE_KEPT_MS = 2 * DAY_MS;
const MEMBER_SCOPES = `${MEMBER_SCOPE_PREFIX}%`;

/** Erases the stored responses of the calls whose keys hold one of these ids. */
export async function eraseResponsesAbout(tx: Tx, ids: string[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE "ModelCall" SET response = NULL WHERE response IS NOT NULL AND key LIKE ANY (${ids.map((id) => `%${id}%`)})`;
}

/** During a restore: whether the replaced database has every model call that the backup has. */
export async function replacedHasEveryCall(client: Connection): Promise<boolean> {
  const missing = await client.query(
    'SELECT id FROM "ModelCall" EXCEPT SELECT id FROM fleet_replaced."ModelCall" LIMIT 1',
  );
  return missing.rowCount === 0;
}

/** /forget keeps the totals, because erasing them would give the member a second share of the day. */
export const LEDGER_LIFECYCLE: Lifecycle = {
  async eraseTurns(tx, { ids }) {
    await tx.$executeRaw`
      UPDATE "ModelCall" SET response = NULL WHERE "turnId" = ANY (${ids}::uuid[]) AND response IS NOT NULL`;
  },

  async expire(tx) {
    // Erases answers that arrived after their turn was forgotten.
    const answered = await tx.$queryRaw<{ id: string }[]>`
      SELECT DISTINCT "turnId" AS id FROM "ModelCall" WHERE response IS NOT NULL AND "turnId" IS NOT NULL`;
    await this.eraseTurns?.(tx, {
      ids: await erasedTurnsAmong(
        tx,
        answered.map(({ id }) => id),
      ),
    });
    await tx.$executeRaw`
      UPDATE "ModelCall" SET scopes = ARRAY(SELECT scope FROM unnest(scopes) scope WHERE scope NOT LIKE ${MEMBER_SCOPES})
      WHERE status <> 'held' AND "createdAt" < ${new Date(Date.now() - SHARE_KEPT_MS)}
        AND array_to_string(scopes, ' ') LIKE ${`%${MEMBER_SCOPES}`}`;
    await tx.$executeRaw`
      DELETE FROM "Budget" WHERE scope LIKE ${MEMBER_SCOPES} AND held = 0 AND NOT EXISTS (
        SELECT FROM "ModelCall", unnest(scopes) used WHERE used = "Budget".scope)`;
  },

  /** Copies the spend from the replaced database, even another fleet's, so that a restore never frees up budget. */
  async afterRestore(tx, { hasReplaced }) {
    if (!hasReplaced) return;
    await tx.$executeRaw`
      INSERT INTO "BudgetDay" SELECT * FROM fleet_replaced."BudgetDay"
      WHERE NOT EXISTS (SELECT FROM "BudgetDay" WHERE "endsAt" > now()) ON CONFLICT DO NOTHING`;
    await tx.$executeRaw`
      DELETE FROM "ModelCall" c USING fleet_replaced."ModelCall" later
      WHERE later.id = c.id AND c.status = 'held' AND later.status::text <> 'held'`;
    await tx.$executeRaw`
      INSERT INTO "ModelCall"
      SELECT call.* FROM fleet_replaced."ModelCall" later, jsonb_populate_record(NULL::"ModelCall", to_jsonb(later) - 'response') call
      WHERE NOT EXISTS (SELECT FROM "ModelCall" WHERE id = later.id)`;
    await tx.$executeRaw`
      INSERT INTO "Budget" SELECT * FROM fleet_replaced."Budget"
      ON CONFLICT (scope) DO UPDATE SET spent = greatest("Budget".spent, excluded.spent)`;
    await tx.$executeRaw`
      UPDATE "Budget" b SET held = (SELECT coalesce(sum(hold), 0) FROM "ModelCall" WHERE status = 'held' AND b.scope = ANY (scopes))`;
    await tx.$executeRaw`
      INSERT INTO "Spend" SELECT * FROM fleet_replaced."Spend" ON CONFLICT (day, bot, purpose, model)
      DO UPDATE SET calls = greatest("Spend".calls, excluded.calls), cost = greatest("Spend".cost, excluded.cost)`;
  },
};
