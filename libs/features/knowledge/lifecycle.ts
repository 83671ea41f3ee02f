import { Injectable } from '@nestjs/common';
import { cancelEveryRun } from '#bus';
import type { Entry, ErasedTurns, Forgotten, Lifecycle, Member, Restoration, Tx } from '#db';
import { Clock } from '#time';
import { ContributionEraser } from './curation/contribution-eraser.js';
import { lockGraph, moveEntries, PROMOTED, WAITING } from './entry.js';
import { EntryPublisher } from './graph/entry-publisher.js';
import { WRITE_EPISODE } from './graph/episodes.js';

const BY = 'a decision since the backup';

@Injectable()
export class KnowledgeLifecycle implements Lifecycle {
  constructor(
    private readonly eraser: ContributionEraser,
    private readonly publisher: EntryPublisher,
    private readonly clock: Clock,
  ) {}

  async forget(tx: Tx, member: Member): Promise<Forgotten> {
    const count = await this.eraser.forget(tx, member);
    const entries = `${count} contribution${count === 1 ? '' : 's'}`;
    return count > 0 ? { kept: `The knowledge graph keeps ${entries} of yours, which a steward can retract.` } : {};
  }

  async eraseTurns(tx: Tx, { ids, answersOnly }: ErasedTurns): Promise<void> {
    if (!answersOnly) await tx.$executeRaw`DELETE FROM "EntryShowing" WHERE "turnId" = ANY (${ids}::uuid[])`;
  }

  /** A write to Bonfire that may have happened since the backup waits for the owner. */
  async afterRestore(tx: Tx, { knowsHistory }: Restoration): Promise<number> {
    await lockGraph(tx);
    await tx.entry.updateMany({
      where: { status: { in: [...WAITING, ...PROMOTED] }, episodes: { none: {} } },
      data: { wasRestored: true },
    });
    if (knowsHistory) await this.carryOver(tx);
    await tx.episode.updateMany({
      where: { status: { in: ['queued', 'sending'] } },
      data: { status: 'unknown', sentAt: this.clock.date() },
    });
    await cancelEveryRun(tx, WRITE_EPISODE);
    return tx.episode.count({ where: { status: 'unknown' } });
  }

  /**
   * Copies the stewards' decisions, revocations and replaced tokens from the replaced database, and notifies nobody
   * again.
   */
  private async carryOver(tx: Tx): Promise<void> {
    const theirs = `(later."userId" = a."userId" OR later.fid = a.fid)`;
    await tx.$executeRawUnsafe(`
      UPDATE "Author" a SET "tokenHash" = NULL, "linkHash" = NULL, "revokedAt" = later."revokedAt"
      FROM fleet_replaced."Author" later WHERE ${theirs}
        AND (later."tokenHash", later."linkHash", later."revokedAt") IS DISTINCT FROM (a."tokenHash", a."linkHash", a."revokedAt")`);
    await tx.$executeRawUnsafe(`
      UPDATE "Author" a SET "tokenHash" = later."tokenHash" FROM fleet_replaced."Author" later WHERE later.id = a.id AND ${theirs}`);

    const changes = await tx.$queryRaw<Pick<Entry, 'id' | 'status' | 'reason' | 'basis'>[]>`
      SELECT e.id, later.status::text, later.reason, later.basis::text FROM "Entry" e JOIN fleet_replaced."Entry" later USING (ref)
      WHERE later.status::text <> e.status::text AND later.status::text NOT IN ('held', 'pending') ORDER BY e.id`;
    for (const { id, status, reason, basis } of changes) {
      const entry = await tx.entry.update({ where: { id }, data: { basis } });
      const isPromoted = PROMOTED.includes(entry.status);
      if (PROMOTED.includes(status)) await this.publisher.promote(tx, isPromoted ? [] : [entry], BY);
      else if (isPromoted) await this.publisher.retract(tx, [entry], BY, reason ?? undefined);
      else await moveEntries(tx, [id], { status, by: BY, reason });
    }
    await tx.$executeRaw`
      UPDATE "Episode" e SET status = later.status::text::"EpisodeStatus", "sentAt" = later."sentAt"
      FROM "Entry" entry JOIN fleet_replaced."Entry" same USING (ref) JOIN fleet_replaced."Episode" later ON later."entryId" = same.id
      WHERE e."entryId" = entry.id AND e.kind::text = later.kind::text AND later.status::text IN ('written', 'skipped')`;
  }
}
