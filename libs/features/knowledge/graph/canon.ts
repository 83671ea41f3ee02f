import { Injectable } from '@nestjs/common';
import type { Entry, EntryStatus, Tx } from '#db';
import { moveEntries, PROMOTED } from '../entry.js';
import { SearchIndex } from '../search/search-index.js';
import { Episodes } from './episodes.js';

const idsOf = (entries: Entry[]) => entries.map(({ id }) => id);

/** The only ways into and out of the canonical graph. Call them under the graph's lock. */
@Injectable()
export class Canon {
  constructor(
    private readonly index: SearchIndex,
    private readonly episodes: Episodes,
  ) {}

  async promote(tx: Tx, entries: Entry[], by: string): Promise<void> {
    if (entries.length === 0) return;
    await moveEntries(tx, idsOf(entries), { status: 'canonical', by, promotedAt: new Date() });
    await this.index.add(tx, entries);
    await this.settleProjects(tx, entries);
    await this.episodes.queue(tx, 'promotion', idsOf(entries));
  }

  async retract(tx: Tx, entries: Entry[], by: string, reason: string | undefined): Promise<void> {
    if (entries.length === 0) return;
    const ids = idsOf(entries);
    await moveEntries(tx, ids, { status: 'retracted', by, reason });
    await this.index.remove(tx, entries);
    await this.settleProjects(tx, entries);
    await this.episodes.queue(tx, 'correction', ids);
    // A reply that drew on them would reach later prompts as history.
    await tx.$executeRaw`
      UPDATE "Turn" SET reply = NULL WHERE id IN (SELECT "turnId" FROM "EntryShowing" WHERE "entryId" = ANY (${ids}::int[]))`;
  }

  /** A project's canonical entries are its newest status and its newest description, by when they were submitted. */
  private async settleProjects(tx: Tx, changed: Entry[]): Promise<void> {
    const keys = changed.flatMap(({ projectKey }) => projectKey ?? []);
    if (keys.length === 0) return;
    const entries = await tx.entry.findMany({
      where: { projectKey: { in: keys }, status: { in: PROMOTED } },
      orderBy: [{ submittedAt: 'asc' }, { id: 'asc' }],
    });
    const newest = new Set(
      new Map(entries.map((entry) => [`${!entry.projectStatus}/${entry.projectKey}`, entry])).values(),
    );
    const due = (status: EntryStatus) =>
      entries.filter((entry) => entry.status !== status && newest.has(entry) === (status === 'canonical'));

    const [superseded, restored] = [due('superseded'), due('canonical')];
    await moveEntries(tx, idsOf(superseded), { status: 'superseded', by: 'a newer entry' });
    await this.index.remove(tx, superseded);
    await moveEntries(tx, idsOf(restored), { status: 'canonical', by: 'a retraction' });
    await this.index.add(tx, restored);
  }
}
