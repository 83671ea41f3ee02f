import { Injectable } from '@nestjs/common';
import type { Candidate, Forgotten, Insight, Lifecycle, Member, Prisma, Restoration, Tx } from '#db';
import { Disputes } from './disputes.js';
import { OutdatedReplies } from './outdated-replies.js';
import { byTrust, reachOf } from './scope.js';
import { SharingCard } from './sharing-card.js';

/** Keeps a run from promoting candidates while they are being forgotten or released. */
export async function lockInsights(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('insights'))`;
}

@Injectable()
export class InsightsLifecycle implements Lifecycle {
  constructor(
    private readonly disputes: Disputes,
    private readonly card: SharingCard,
    private readonly outdatedReplies: OutdatedReplies,
  ) {}

  /** Removes a member's candidates, and the insights that have no other source. */
  async forget(tx: Tx, { userId }: Member): Promise<Forgotten> {
    await lockInsights(tx);
    const insights = await tx.insight.findMany({
      where: { sources: { some: { userId } }, importedFrom: { isEmpty: true } },
      include: { sources: true },
    });
    const gone = insights.filter(
      (insight) => !isOwnersWording(insight) && insight.sources.every((source) => source.userId === userId),
    );
    await tx.insight.deleteMany({ where: { id: { in: gone.map(({ id }) => id) } } });
    await tx.candidate.deleteMany({ where: { userId } });

    const changed = [...gone];
    for (const insight of insights) {
      const data = withoutMember(insight, userId);
      if (!data) continue;
      await tx.insight.update({ where: { id: insight.id }, data });
      changed.push(insight);
    }
    await this.removeQuotations(tx, changed);
    return { gone: `${gone.length} insight${gone.length === 1 ? '' : 's'}` };
  }

  async erase(tx: Tx, insight: Insight): Promise<void> {
    await lockInsights(tx);
    await tx.insight.deleteMany({ where: { id: insight.id } });
    await this.removeQuotations(tx, [insight]);
  }

  /** Drops the candidates that never became part of an insight. */
  async expire(tx: Tx, cutoff: Date): Promise<void> {
    await tx.candidate.deleteMany({ where: { insightId: null, createdAt: { lt: cutoff } } });
  }

  /** Keeps the owner's decisions since the backup: which insights are retired, reworded or shared. A deleted one comes back retired. */
  async afterRestore(tx: Tx, { knowsHistory }: Restoration): Promise<void> {
    if (!knowsHistory) return;
    await tx.$executeRaw`
      UPDATE "Insight" i SET status = later.status::text::"InsightStatus"
      FROM fleet_replaced."Insight" later WHERE later.id = i.id AND later.status::text <> 'disputed'`;
    await tx.$executeRaw`
      UPDATE "Insight" i SET text = later.text, tags = later.tags, basis = later.basis::text::"Basis", "chatId" = NULL, reviewed = true
      FROM fleet_replaced."Insight" later WHERE later.id = i.id AND later.reviewed AND later."chatId" IS NULL`;
    await tx.$executeRaw`
      UPDATE "Insight" SET status = 'retired' WHERE status = 'active' AND id NOT IN (SELECT id FROM fleet_replaced."Insight")`;
  }

  /** Takes these insights' former words out of cards and unsent replies. */
  private async removeQuotations(tx: Tx, insights: Insight[]): Promise<void> {
    await this.disputes.rewrite(
      tx,
      insights.map(({ id }) => id),
    );
    await this.outdatedReplies.withdraw(tx, insights);
    await this.card.redraw(tx, insights);
  }
}

/** Whether the owner has reworded and shared the insight, so that it no longer depends on its sources. */
function isOwnersWording({ text, chatId, sources }: Insight & { sources: Candidate[] }): boolean {
  return chatId === null && sources.every((source) => source.text !== text);
}

/**
 * An insight in a forgotten member's wording takes the wording, trust and scope of its next source. If the owner had
 * shared it, that is undone, because the owner has not seen the new wording.
 */
function withoutMember(
  insight: Insight & { sources: Candidate[] },
  userId: string,
): Prisma.InsightUpdateInput | undefined {
  const { text, reviewed, sources } = insight;
  if (isOwnersWording(insight)) {
    const theirs = sources.flatMap((source) => (source.userId === userId ? source.tags : []));
    return { tags: insight.tags.filter((tag) => !theirs.includes(tag) || text.toLowerCase().includes(tag)) };
  }
  const ranked = sources.toSorted(byTrust);
  const successor = ranked.find((source) => source.userId !== userId);
  const author = ranked.find((source) => source.text === text);
  if (!successor || author?.userId !== userId) return undefined;
  if (reviewed && sources.some((source) => source.userId !== userId && source.text === text)) return undefined;
  const { bot, basis, tags } = successor;
  return { text: successor.text, tags, bot, basis, chatId: reachOf(successor), reviewed: false, cardId: null };
}
