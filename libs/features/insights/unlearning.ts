import { Injectable } from '@nestjs/common';
import { Approvals } from '#approvals';
import type { Tx } from '#db';
import { Disputes } from './disputes.js';
import { SharingCard } from './sharing-card.js';

/** Keeps a run from promoting candidates while they are being forgotten or released. */
export async function lockLearning(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('insights'))`;
}

@Injectable()
export class Unlearning {
  constructor(
    private readonly approvals: Approvals,
    private readonly disputes: Disputes,
    private readonly card: SharingCard,
  ) {}

  /** Removes a member's candidates and the insights that rest on them alone. Answers with the number of those. */
  async member(tx: Tx, userId: string): Promise<number> {
    await lockLearning(tx);
    const where = { sources: { some: { userId }, every: { userId } }, importedFrom: { isEmpty: true } };
    const insights = await tx.insight.findMany({ where, select: { id: true, cardId: true } });
    const ids = insights.map(({ id }) => id);
    await tx.insight.deleteMany({ where });
    await tx.candidate.deleteMany({ where: { userId } });

    const cards = await tx.$queryRaw<{ id: string; sides: string[] }[]>`
      SELECT * FROM (
        SELECT id, ARRAY[payload -> 'a' ->> 'id', payload -> 'b' ->> 'id'] AS sides FROM "Approval" WHERE kind = ${this.disputes.kind.name}
      ) dispute WHERE sides && ${ids}`;
    await this.approvals.erase(
      tx,
      cards.map(({ id }) => id),
    );
    await this.disputes.release(
      tx,
      cards.flatMap(({ sides }) => sides),
    );
    await this.card.redraw(tx, insights);
    return ids.length;
  }

  /** Drops the candidates that never became part of an insight. */
  async before(tx: Tx, cutoff: Date): Promise<void> {
    await tx.candidate.deleteMany({ where: { insightId: null, createdAt: { lt: cutoff } } });
  }
}
