import { Injectable } from '@nestjs/common';
import type { Entry, EntryStatus, Tx } from '#db';
import { Clock } from '#time';
import { moveEntries, PROMOTED } from '../entry.js';
import { SearchIndex } from '../search/search-index.js';
import { Episodes } from './episodes.js';
import { EntryMentions } from './mentions.js';

const idsOf = (entries: Entry[]) => entries.map(({ id }) => id);

const describes = ({ body, url }: Entry) => Boolean(body || url);

/**
 * Decides which of a project's entries stay canonical, given them oldest first: the newest status and the newest
 * description. The newest description that came without a status also stays, so a note on a status change does not
 * replace it.
 */
function statusesOf(entries: Entry[]): (entry: Entry) => Pick<Entry, 'status' | 'hasOldStatus'> {
  const newest = (has: (entry: Entry) => unknown) =>
    new Map(entries.filter(has).map(({ projectKey, id }) => [projectKey, id]));
  const statuses = newest(({ projectStatus }) => projectStatus);
  const parts = [statuses, newest(describes), newest((entry) => describes(entry) && !entry.projectStatus)];
  const latest = newest(() => true);

  return ({ id, projectKey, projectStatus }) => {
    const kept = parts.flatMap((part) => part.get(projectKey) ?? []);
    const isCurrent = kept.length > 0 ? kept.includes(id) : latest.get(projectKey) === id;
    return {
      status: isCurrent ? 'canonical' : 'superseded',
      hasOldStatus: isCurrent && projectStatus !== null && statuses.get(projectKey) !== id,
    };
  };
}

/** The only code that adds entries to the canonical graph or takes them out. Call it under the graph's lock. */
@Injectable()
export class EntryPublisher {
  constructor(
    private readonly index: SearchIndex,
    private readonly episodes: Episodes,
    private readonly mentions: EntryMentions,
    private readonly clock: Clock,
  ) {}

  async promote(tx: Tx, entries: Entry[], by: string): Promise<void> {
    if (entries.length === 0) return;
    await moveEntries(tx, idsOf(entries), { status: 'canonical', by, promotedAt: this.clock.date() });
    await this.index.add(tx, entries);
    await this.settleProjects(tx, entries);
    await this.episodes.announce(tx, entries);
  }

  async retract(tx: Tx, entries: Entry[], by: string, reason: string | undefined): Promise<void> {
    if (entries.length === 0) return;
    const ids = idsOf(entries);
    await moveEntries(tx, ids, { status: 'retracted', by, reason });
    await this.index.remove(tx, entries);
    await this.settleProjects(tx, entries);
    await this.episodes.correct(tx, ids);
    await this.mentions.forget(tx, entries);
  }

  private async settleProjects(tx: Tx, changed: Entry[]): Promise<void> {
    const keys = changed.flatMap(({ projectKey }) => projectKey ?? []);
    if (keys.length === 0) return;
    const entries = await tx.entry.findMany({
      where: { projectKey: { in: keys }, status: { in: PROMOTED } },
      orderBy: [{ submittedAt: 'asc' }, { id: 'asc' }],
    });
    const settled = statusesOf(entries);
    const moves = entries.flatMap((was) => {
      const now = { ...was, ...settled(was) };
      return now.status === was.status && now.hasOldStatus === was.hasOldStatus ? [] : [{ was, now }];
    });
    if (moves.length === 0) return;

    const became = (status: EntryStatus) =>
      moves.filter(({ was, now }) => now.status === status && was.status !== status);
    await moveEntries(
      tx,
      became('superseded').map(({ now }) => now.id),
      { status: 'superseded', by: 'a newer entry' },
    );
    await moveEntries(
      tx,
      became('canonical').map(({ now }) => now.id),
      { status: 'canonical', by: 'a retraction' },
    );
    const moved = moves.map(({ now }) => now);
    await tx.$executeRaw`
      UPDATE "Entry" SET "hasOldStatus" = id = ANY (${idsOf(moved.filter(({ hasOldStatus }) => hasOldStatus))}::int[])
      WHERE id = ANY (${idsOf(moved)}::int[])`;
    await this.index.remove(
      tx,
      moves.map(({ was }) => was),
    );
    await this.index.add(
      tx,
      moved.filter(({ status }) => status === 'canonical'),
    );
  }
}
