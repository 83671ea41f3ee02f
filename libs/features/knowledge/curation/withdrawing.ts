import { Injectable } from '@nestjs/common';
import { Approvals } from '#approvals';
import type { Member, Tx } from '#db';
import { moveEntries, nameOf, NO_WORDING, PROMOTED, WAITING } from '../entry.js';
import { Review } from './review.js';

/** The graph's part in /forget. */
@Injectable()
export class Withdrawing {
  constructor(
    private readonly approvals: Approvals,
    private readonly review: Review,
  ) {}

  /**
   * Erases the text of a member's contributions that are not in the graph, and answers with how many are. A message of
   * theirs that someone else handed in counts too. The rows stay, so that being forgotten clears no track record.
   */
  async member(tx: Tx, { userId, names, quotedBy }: Member): Promise<number> {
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
    // What Bonfire has heard is recognised by its text, to keep it out of answers.
    await tx.entry.updateMany({
      where: { id: { in: outside.map(({ id }) => id) }, episodes: { none: {} } },
      data: NO_WORDING,
    });
    return entries.length - outside.length;
  }
}
