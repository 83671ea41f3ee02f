import { Injectable } from '@nestjs/common';
import { Approvals } from '#approvals';
import type { Member, Tx } from '#db';
import { moveEntries, nameOf, NO_WORDING, PROMOTED, WAITING } from '../entry.js';
import { Review } from './review.js';

/** The graph's part in /forget. */
@Injectable()
export class ContributionEraser {
  constructor(
    private readonly approvals: Approvals,
    private readonly review: Review,
  ) {}

  /**
   * Erases the text of a member's contributions that are not in the graph, and returns how many stay because they are
   * in it. This includes their messages that someone else contributed. The rows stay, so /forget cannot clear a track
   * record.
   */
  async forget(tx: Tx, { userId, names, quotedBy }: Member): Promise<number> {
    const author = await tx.author.findUnique({ where: { userId } });
    const passedOn = { quoting: { in: names }, author: { userId: { in: quotedBy } } };
    const entries = await this.review.lock(tx, { OR: [{ author: { userId } }, passedOn] });
    const outside = entries.filter(({ status }) => !PROMOTED.includes(status));
    const waiting = outside.filter(({ status }) => WAITING.includes(status)).map(({ id }) => id);

    await moveEntries(tx, waiting, {
      status: 'archived',
      by: author ? nameOf(author) : 'the quoted member',
      reason: 'Its author withdrew it.',
    });
    await this.approvals.erase(
      tx,
      outside.flatMap(({ approvalId }) => approvalId ?? []),
    );
    // An entry that was sent to Bonfire keeps its text, because search needs it to filter Bonfire's copy out of
    // answers.
    await tx.entry.updateMany({
      where: { id: { in: outside.map(({ id }) => id) }, episodes: { none: {} } },
      data: NO_WORDING,
    });
    return entries.length - outside.length;
  }
}
