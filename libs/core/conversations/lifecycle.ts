import type { Lifecycle } from '#db';

export const TURNS_LIFECYCLE: Lifecycle = {
  async forget(tx, { userId }) {
    await tx.turn.updateMany({ where: { quotedId: userId }, data: { quotedId: null } });
  },

  async eraseTurns(tx, { ids, answersOnly }) {
    if (!answersOnly) await tx.$executeRaw`DELETE FROM "Turn" WHERE id = ANY (${ids}::uuid[])`;
    else
      await tx.$executeRaw`
      UPDATE "Turn" SET reply = NULL,
        outcome = CASE outcome WHEN 'awaiting_approval' THEN 'silenced' ELSE outcome END,
        trace = (SELECT coalesce(jsonb_agg(step - 'reason' - 'drafts' ORDER BY rank), '[]')
          FROM jsonb_array_elements(trace) WITH ORDINALITY AS steps(step, rank))
      WHERE id = ANY (${ids}::uuid[])`;
  },

  async afterRestore(tx) {
    await tx.turn.updateMany({ where: { outcome: 'pending' }, data: { outcome: 'failed' } });
  },
};
