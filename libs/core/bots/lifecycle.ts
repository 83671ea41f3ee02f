import type { Lifecycle } from '#db';

export const BOTS_LIFECYCLE: Lifecycle = {
  selfFilled: { Fleet: 'false', BotState: 'false', Persona: `source <> 'file'` },

  async expire(tx, cutoff) {
    await tx.rejection.deleteMany({ where: { at: { lt: cutoff } } });
  },

  /** Pauses every bot. Quotas that were used since the backup stay used, and rights that were taken away stay away. */
  async afterRestore(tx, { hasReplaced, knowsHistory }) {
    const quietUntil = new Date('9999-01-01');
    await tx.botState.updateMany({ data: { status: 'paused', changedAt: new Date(), quietUntil } });
    if (hasReplaced)
      await tx.$executeRaw`INSERT INTO "LimitHit" SELECT * FROM fleet_replaced."LimitHit" ON CONFLICT DO NOTHING`;
    if (!knowsHistory) return;
    await tx.$executeRaw`
      DELETE FROM "Grant" g WHERE NOT EXISTS (
        SELECT FROM fleet_replaced."Grant" later WHERE (later."userId", later.role, later.bot) = (g."userId", g.role, g.bot))`;
    await tx.$executeRaw`
      UPDATE "Chat" c SET admitted = c.admitted AND later.admitted, team = c.team AND later.team
      FROM fleet_replaced."Chat" later WHERE c."externalId" IN (later."externalId", later."formerId") AND later.address IS NOT NULL
        AND c.channel = later.channel`;
    await tx.$executeRaw`
      UPDATE "BotState" b SET supervised = true FROM fleet_replaced."BotState" later WHERE later.name = b.name AND later.supervised`;
    await tx.$executeRaw`
      UPDATE "Fleet" SET ("ownerId", "claimCode", "deputyId", "awayUntil", "spendUnknownUntil") =
        (SELECT "ownerId", "claimCode", "deputyId", "awayUntil", "spendUnknownUntil" FROM fleet_replaced."Fleet")`;
  },
};
